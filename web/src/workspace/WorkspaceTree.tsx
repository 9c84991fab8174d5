import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Workspace } from "../api/client";
import { remember, useRecalled } from "../api/local";
import { useWorkspaces } from "../api/queries";
import { NavLink } from "../shell/NavLink";
import { Avatar } from "../ui/Avatar";
import { Menu } from "../ui/Menu";
import { NewItems, WorkspaceMenu } from "./WorkspaceMenu";

export function WorkspaceTree({ currentId }: { currentId: string }) {
  const { t } = useTranslation();
  return (
    <nav className="tree" aria-label={t("workspace.all")}>
      <div className="heading">
        <h2>{t("workspace.all")}</h2>
        <Menu label={t("workspace.add")} chip={<Plus aria-hidden />}>
          <NewItems />
        </Menu>
      </div>
      <Level parentId={null} currentId={currentId} />
    </nav>
  );
}

function Level({ parentId, currentId }: { parentId: string | null; currentId: string }) {
  const inside = useWorkspaces()?.filter(({ parent_id }) => parent_id === parentId);
  return (
    <ul>
      {inside?.map((workspace) => (
        <Branch key={workspace.id} workspace={workspace} currentId={currentId} />
      ))}
    </ul>
  );
}

function Branch({ workspace, currentId }: { workspace: Workspace; currentId: string }) {
  const { id, name, kind } = workspace;
  const closed = useRecalled<boolean>(`closed:${id}`);
  const label = (
    <>
      <Avatar of={workspace} /> <span>{name}</span>
    </>
  );
  return (
    <li>
      <div className="entry" data-current={id === currentId}>
        {kind === "folder" ? (
          <button
            type="button"
            className="nav"
            aria-expanded={!closed}
            onClick={() => remember(`closed:${id}`, !closed)}
          >
            {label} {closed ? <ChevronRight aria-hidden /> : <ChevronDown aria-hidden />}
          </button>
        ) : (
          <NavLink href={`/workspaces/${id}`}>{label}</NavLink>
        )}
        <WorkspaceMenu workspace={workspace} />
      </div>
      {kind === "folder" && !closed && <Level parentId={id} currentId={currentId} />}
    </li>
  );
}
