import { Command } from "cmdk";
import {
  Bot,
  LayoutGrid,
  MessageSquare,
  MessageSquareDashed,
  Plus,
  Search,
  Settings,
  SquarePen,
  SunMoon,
  Trash2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { useAssistants, useChats, useSearch, useWorkspaces } from "../api/queries";
import { changeSettings } from "../settings/changing";
import { useDark } from "../shell/look";
import { address, hitAddress, newChatAddress, useWorkspaceId } from "../shell/places";
import { Avatar } from "../ui/Avatar";
import { Dialog } from "../ui/Dialog";
import { matches } from "../ui/format";
import { Snippet } from "./Snippet";

const PER_GROUP = 6;

type Entry = [icon: ReactNode, label: string, action: string | (() => void), detail?: ReactNode];

export function Palette({ onClose }: { onClose(): void }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [text, setText] = useState("");
  const q = text.trim();
  const [here, dark] = [useWorkspaceId(), useDark()];
  const [workspaces = [], assistants = []] = [useWorkspaces(), useAssistants()];
  const { chats = [] } = useChats({ q, limit: PER_GROUP });
  const { hits = [] } = useSearch(q);

  const commands = [
    [SquarePen, t("shell.newChat"), newChatAddress(here)],
    [MessageSquareDashed, t("chat.newTemporary"), newChatAddress(here, { temporary: "1" })],
    [Bot, t("assistants.title"), "/assistants"],
    [LayoutGrid, t("gallery.title"), "/gallery"],
    [Plus, t("assistants.new"), "/assistants/new"],
    [Plus, t("workspace.new.workspace"), "/workspaces/new"],
    [SunMoon, t(dark ? "palette.light" : "palette.dark"), () => changeSettings({ theme: dark ? "light" : "dark" })],
    [Settings, t("settings.title"), "/settings"],
    [Trash2, t("bin.title"), "/bin"],
  ] as const;
  const matching = (entries: Entry[]) => entries.filter(([, label]) => matches(q, label));
  const glyph = (Icon: typeof Plus) => <Icon aria-hidden />;
  const avatar = (of: Parameters<typeof Avatar>[0]["of"]) => <Avatar of={of} />;
  const groups: Record<string, Entry[]> = {
    [t("palette.commands")]: matching(commands.map(([icon, label, action]) => [glyph(icon), label, action])),
    [t("shell.chats")]: chats.map(({ id, title }) => [glyph(MessageSquare), title, `/chat/${id}`]),
    [t("workspace.all")]: matching(
      workspaces
        .filter(({ kind }) => kind === "workspace")
        .map((one) => [avatar(one), one.name, `/workspaces/${one.id}`]),
    ).slice(0, PER_GROUP),
    [t("assistants.title")]: matching(
      assistants.map((one) => [avatar(one), one.name, newChatAddress(one.workspace_id ?? here, { assistant: one.id })]),
    ).slice(0, PER_GROUP),
    [t("palette.messages")]: [
      ...hits.slice(0, PER_GROUP).map((hit): Entry => [null, hit.title, hitAddress(hit), <Snippet key="" hit={hit} />]),
      [glyph(Search), q ? t("palette.searchFor", { q }) : t("search.label"), address("/search", { q })],
    ],
  };
  const values = Object.entries(groups).flatMap(([heading, entries]) => entries.map((_, at) => heading + at));
  // Results come in after the key that asked for them. Until the user moves, the first is the one that Enter takes.
  const [moved, setMoved] = useState({ among: "", to: "" });
  const among = text + values.join();

  return (
    <Dialog title={t("palette.title")} bare onClose={onClose}>
      <Command
        label={t("palette.title")}
        shouldFilter={false}
        vimBindings={false}
        loop
        value={moved.among === among ? moved.to : values[0]}
        onValueChange={(to) => setMoved({ among, to })}
      >
        <Command.Input placeholder={t("palette.placeholder")} value={text} onValueChange={setText} />
        <Command.List label={t("palette.results")}>
          {Object.entries(groups).map(
            ([heading, entries]) =>
              entries.length > 0 && (
                <Command.Group key={heading} heading={heading}>
                  {entries.map(([icon, label, action, detail], at) => (
                    <Command.Item
                      key={typeof action === "string" ? action : label}
                      value={heading + at}
                      className="item"
                      onSelect={() => {
                        onClose();
                        typeof action === "string" ? navigate(action) : action();
                      }}
                    >
                      {icon}
                      <span>
                        {label} {detail}
                      </span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}
