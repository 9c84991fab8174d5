import { useQuery } from "@tanstack/react-query";
import { Plus, SquarePen } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, Redirect } from "wouter";
import { fetchText, type Workspace } from "../api/client";
import { useAssistants, useWorkspaces } from "../api/queries";
import { AssistantCards } from "../assistants/AssistantCards";
import { ChatList } from "../chat/ChatList";
import { Markdown } from "../markdown/Markdown";
import { NotFound } from "../shell/NotFound";
import { address, newChatAddress, usePlace } from "../shell/places";
import { Avatar } from "../ui/Avatar";
import { Group } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { WorkspaceMenu } from "./WorkspaceMenu";

export function WorkspaceScreen({ id }: { id: string }) {
  const workspace = useWorkspaces()?.find((one) => one.id === id);
  if (workspace?.kind === "folder") return <Redirect to={`/workspaces/${id}/edit`} replace />;
  return workspace ? <Home workspace={workspace} /> : <NotFound />;
}

function Home({ workspace }: { workspace: Workspace }) {
  const { t } = useTranslation();
  const { id, name, revision, default_assistant_id } = workspace;
  const assistants = useAssistants()?.filter((one) => one.workspace_id === id || one.id === default_assistant_id) ?? [];
  const home = useQuery({ queryKey: ["home", id, revision], queryFn: () => fetchText(`/api/workspaces/${id}/home`) });
  usePlace(`/workspaces/${id}`, id);
  return (
    <Screen
      title={name}
      avatar={<Avatar of={workspace} large />}
      actions={
        <>
          <Link href={newChatAddress(id)} className="primary">
            <SquarePen aria-hidden /> {t("shell.newChat")}
          </Link>
          <WorkspaceMenu workspace={workspace} />
        </>
      }
    >
      {home.error && <Notice>{home.error.message}</Notice>}
      {home.data && <Markdown text={home.data} />}
      {!workspace.home && (
        <p className="muted">
          {t("workspace.noHome")} <Link href={`/workspaces/${id}/edit`}>{t("workspace.writeHome")}</Link>
        </p>
      )}
      <Group title={t("assistants.title")} help={assistants.length ? undefined : t("workspace.noAssistants")}>
        <AssistantCards assistants={assistants} workspaceId={id} />
        <Link href={address("/assistants/new", { workspace: id })} className="chip">
          <Plus aria-hidden /> {t("assistants.new")}
        </Link>
      </Group>
      <Group title={t("shell.chats")}>
        <ChatList workspaceId={id} dated />
      </Group>
    </Screen>
  );
}
