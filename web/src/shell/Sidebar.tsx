import { Bot, PanelLeft, Search, Settings as SettingsIcon, SquarePen, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useStatus } from "../api/queries";
import { ChatList } from "../chat/ChatList";
import { IconButton } from "../ui/IconButton";
import { WorkspaceTree } from "../workspace/WorkspaceTree";
import logo from "./logo.svg";
import { NavLink } from "./NavLink";
import { newChatAddress, useWorkspaceId } from "./places";

export function Sidebar({ onHide, onPick }: { onHide(): void; onPick(): void }) {
  const { t } = useTranslation();
  const engines = useStatus()?.engines ?? [];
  const workspaceId = useWorkspaceId();
  const state = (["failed", "loading"] as const).find((name) => engines.some((e) => e.state === name)) ?? "ready";
  return (
    <aside className="sidebar">
      <button type="button" className="scrim" aria-label={t("close")} onClick={onPick} />
      <div className="brand">
        <img src={logo} alt="" /> <span>Sayso</span>
        <IconButton icon={PanelLeft} label={t("shell.hideChats")} onClick={onHide} />
      </div>
      <nav aria-label={t("shell.main")}>
        <Link href={newChatAddress(workspaceId)} className="nav new-chat" onClick={onPick}>
          <SquarePen aria-hidden /> {t("shell.newChat")}
        </Link>
        <NavLink href="/search">
          <Search aria-hidden /> {t("search.title")}
        </NavLink>
        <NavLink href="/assistants">
          <Bot aria-hidden /> {t("assistants.title")}
        </NavLink>
      </nav>
      <div className="lists">
        <WorkspaceTree currentId={workspaceId} />
        <nav aria-label={t("shell.chats")}>
          <ChatList workspaceId={workspaceId} />
        </nav>
      </div>
      <footer data-state={state}>
        <span>{t(`shell.${state}`)}</span>
        <Link href="/bin" className="icon" aria-label={t("bin.title")} title={t("bin.title")}>
          <Trash2 aria-hidden />
        </Link>
        <Link href="/settings" className="icon" aria-label={t("settings.title")} title={t("settings.title")}>
          <SettingsIcon aria-hidden />
        </Link>
      </footer>
    </aside>
  );
}
