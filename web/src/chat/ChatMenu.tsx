import { Clipboard, FolderInput, Pencil, Pin, PinOff, Sparkles, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, type Chat, fetchText, TEMPORARY } from "../api/client";
import { inChat, useWorkspaces } from "../api/queries";
import { newChatAddress } from "../shell/places";
import { copy } from "../ui/copying";
import { Dialog } from "../ui/Dialog";
import { Field, Text } from "../ui/fields";
import { Choice, Item, Menu, Rule, Submenu } from "../ui/Menu";
import { attempt } from "../ui/toasts";
import { toBin } from "../workspace/binning";
import { workspaceChoices } from "../workspace/tree";
import { changeChat } from "./actions";

export function ChatMenu({ chat }: { chat: Chat }) {
  const { t } = useTranslation();
  const [name, setName] = useState<string | null>(null);
  return (
    <>
      <Menu label={t("actionsFor", { name: chat.title })}>
        <Items chat={chat} onRename={() => setName(chat.title)} />
      </Menu>
      {name !== null && (
        <Dialog title={t("chatMenu.rename")} onClose={() => setName(null)}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              changeChat(chat.id, { title: name });
              setName(null);
            }}
          >
            <Field label={t("chatMenu.title")}>
              <Text value={name} set={setName} />
            </Field>
            <footer className="row">
              <button type="submit" className="primary" disabled={!name.trim()}>
                {t("editing.save")}
              </button>
            </footer>
          </form>
        </Dialog>
      )}
    </>
  );
}

function Items({ chat: { id, pinned, workspace_id }, onRename }: { chat: Chat; onRename(): void }) {
  const { t } = useTranslation();
  const [path, navigate] = useLocation();
  const workspaces = workspaceChoices(useWorkspaces() ?? []);
  const kept = !id.startsWith(TEMPORARY);
  async function remove() {
    if (path.includes(id)) navigate(newChatAddress(workspace_id));
    await toBin(api.DELETE("/api/chats/{chat_id}", inChat(id)));
  }
  return (
    <>
      {kept && (
        <>
          <Item icon={Pencil} onSelect={onRename}>
            {t("chatMenu.rename")}
          </Item>
          <Item icon={Sparkles} onSelect={() => attempt(api.POST("/api/chats/{chat_id}/title", inChat(id)))}>
            {t("chatMenu.retitle")}
          </Item>
          <Item icon={pinned ? PinOff : Pin} onSelect={() => changeChat(id, { pinned: !pinned })}>
            {t(pinned ? "chatMenu.unpin" : "chatMenu.pin")}
          </Item>
        </>
      )}
      {kept && workspaces.length > 1 && (
        <Submenu icon={FolderInput} label={t("moveTo")}>
          {workspaces.map(([to, label]) => (
            <Choice key={to} chosen={to === workspace_id} onSelect={() => changeChat(id, { workspace_id: to })}>
              {label}
            </Choice>
          ))}
        </Submenu>
      )}
      <Item icon={Clipboard} onSelect={() => copy(fetchText(`/api/chats/${id}/markdown`))}>
        {t("chatMenu.copy")}
      </Item>
      <Rule />
      <Item icon={Trash2} danger onSelect={remove}>
        {t(kept ? "delete" : "chatMenu.discard")}
      </Item>
    </>
  );
}
