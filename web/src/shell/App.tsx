import { Menu } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation, useRoute } from "wouter";
import type { Settings, Status } from "../api/client";
import { newChatId, useEventStream, useSettings, useStatus } from "../api/queries";
import { usePhone } from "../call/useLine";
import { ChatView } from "../chat/ChatView";
import { SettingsDialog } from "../settings/SettingsDialog";
import { Setup } from "../setup/Setup";
import { IconButton } from "./IconButton";
import { Sidebar } from "./Sidebar";
import "./shell.css";

export function App() {
  const { t } = useTranslation();
  const reachable = useEventStream();
  const status = useStatus().data;
  const settings = useSettings();
  return (
    <>
      {!reachable && (
        <p className="offline" role="alert">
          {t("shell.offline")}
        </p>
      )}
      {status?.needs_setup && <Setup status={status} />}
      {status && settings && !status.needs_setup && <Workspace status={status} settings={settings} />}
    </>
  );
}

function Workspace({ status, settings }: { status: Status; settings: Settings }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [, route] = useRoute("/chat/:id");
  const [freshId, setFreshId] = useState(newChatId);
  const [panel, setPanel] = useState<"chats" | "settings" | null>(null);
  const phone = usePhone();
  // Once the new chat has an address of its own, "/" stands for the next one.
  if (route?.id === freshId) setFreshId(newChatId());
  const chatId = route?.id ?? freshId;
  return (
    <div className="shell" data-panel={panel}>
      <Sidebar
        chatId={chatId}
        status={status}
        onNewChat={() => {
          if (route) navigate("/");
          setPanel(null);
        }}
        onPick={() => setPanel(null)}
        onSettings={() => setPanel("settings")}
      />
      <button type="button" className="scrim" aria-label={t("close")} onClick={() => setPanel(null)} />
      <main>
        <IconButton className="icon menu" icon={Menu} label={t("shell.showChats")} onClick={() => setPanel("chats")} />
        <ChatView key={chatId} chatId={chatId} phone={phone} settings={settings} status={status} />
      </main>
      {panel === "settings" && <SettingsDialog settings={settings} onClose={() => setPanel(null)} />}
    </div>
  );
}
