import { Clipboard, Download, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "wouter";
import { type Assistant, api, fetchText, type Profile } from "../api/client";
import { newChatAddress } from "../shell/places";
import { Avatar } from "../ui/Avatar";
import { copy } from "../ui/copying";
import { Item, Menu, Rule } from "../ui/Menu";
import { toBin } from "../workspace/binning";

export function Card({ profile, children }: { profile: Profile; children: ReactNode }) {
  const { t } = useTranslation();
  const { name, description, prompt, author, homepage, language } = profile;
  const credit = author ? t("assistants.by", { author }) : t("assistants.homepage");
  return (
    <li className="card assistant">
      <div className="row" lang={language ?? undefined}>
        <Avatar of={profile} large />
        <strong>{name}</strong>
      </div>
      <p>{description || prompt.slice(0, 200)}</p>
      <div className="row">
        {children}
        <small>
          {homepage ? (
            <a href={homepage} target="_blank" rel="noreferrer">
              {credit}
            </a>
          ) : (
            author && credit
          )}
        </small>
      </div>
    </li>
  );
}

export function AssistantCards({ assistants, workspaceId }: { assistants: Assistant[]; workspaceId: string }) {
  const { t } = useTranslation();
  return (
    <ul className="cards">
      {assistants.map((assistant) => (
        <Card key={assistant.id} profile={assistant}>
          <Link
            href={newChatAddress(assistant.workspace_id ?? workspaceId, { assistant: assistant.id })}
            className="chip"
            aria-label={t("assistants.chatWith", { name: assistant.name })}
          >
            {t("assistants.chat")}
          </Link>
          <AssistantMenu assistant={assistant} />
        </Card>
      ))}
    </ul>
  );
}

export function AssistantMenu({ assistant: { id, name } }: { assistant: Assistant }) {
  const { t } = useTranslation();
  const [path, navigate] = useLocation();
  const [editor, exported] = [`/assistants/${id}`, `/api/assistants/${id}/export`];
  const download = () =>
    Object.assign(document.createElement("a"), { href: exported, download: `${name}.json` }).click();
  async function remove() {
    const done = await toBin(api.DELETE("/api/assistants/{assistant_id}", { params: { path: { assistant_id: id } } }));
    if (done && path === editor) navigate("/assistants");
  }
  return (
    <Menu label={t("actionsFor", { name })}>
      {path !== editor && (
        <Item icon={Pencil} onSelect={() => navigate(editor)}>
          {t("edit")}
        </Item>
      )}
      <Item icon={Download} onSelect={download}>
        {t("assistants.exportFile")}
      </Item>
      <Item icon={Clipboard} onSelect={() => copy(fetchText(exported))}>
        {t("assistants.exportClipboard")}
      </Item>
      <Rule />
      <Item icon={Trash2} danger onSelect={remove}>
        {t("delete")}
      </Item>
    </Menu>
  );
}
