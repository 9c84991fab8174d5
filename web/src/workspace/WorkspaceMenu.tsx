import { FolderInput, FolderPlus, Pencil, Plus, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, MAIN, type Workspace } from "../api/client";
import { useWorkspaces } from "../api/queries";
import { address } from "../shell/places";
import { Choice, Item, Menu, Rule, Submenu } from "../ui/Menu";
import { attempt } from "../ui/toasts";
import { toBin } from "./binning";
import { folderChoices } from "./tree";

export function NewItems({ parent }: { parent?: string }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  return (
    <>
      <Item icon={Plus} onSelect={() => navigate(address("/workspaces/new", { parent }))}>
        {t("workspace.new.workspace")}
      </Item>
      <Item icon={FolderPlus} onSelect={() => navigate(address("/workspaces/new", { parent, kind: "folder" }))}>
        {t("workspace.new.folder")}
      </Item>
    </>
  );
}

export function WorkspaceMenu({ workspace }: { workspace: Workspace }) {
  const { t } = useTranslation();
  const [path, navigate] = useLocation();
  const { id, name } = workspace;
  const folders = folderChoices(useWorkspaces() ?? [], id);
  const move = (parent_id: string | null) => attempt(api.PUT("/api/workspaces", { body: { ...workspace, parent_id } }));
  async function remove() {
    const done = await toBin(api.DELETE("/api/workspaces/{workspace_id}", { params: { path: { workspace_id: id } } }));
    if (done && path.includes(id)) navigate("/new");
  }
  return (
    <Menu label={t("actionsFor", { name })}>
      {workspace.kind === "folder" && <NewItems parent={id} />}
      <Item icon={Pencil} onSelect={() => navigate(`/workspaces/${id}/edit`)}>
        {t("workspace.edit")}
      </Item>
      {folders.length > 0 && (
        <Submenu icon={FolderInput} label={t("moveTo")}>
          {[["", t("workspace.top")], ...folders].map(([folder, label]) => (
            <Choice key={folder} chosen={folder === (workspace.parent_id ?? "")} onSelect={() => move(folder || null)}>
              {label}
            </Choice>
          ))}
        </Submenu>
      )}
      {id !== MAIN && (
        <>
          <Rule />
          <Item icon={Trash2} danger onSelect={remove}>
            {t("delete")}
          </Item>
        </>
      )}
    </Menu>
  );
}
