import { PanelLeft } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { Route, Switch, useLocation, useRoute, useSearch } from "wouter";
import { AssistantEditor } from "../assistants/AssistantEditor";
import { AssistantsScreen } from "../assistants/AssistantsScreen";
import { GalleryScreen } from "../assistants/GalleryScreen";
import { CallPanel } from "../call/CallPanel";
import { usePhone } from "../call/useLine";
import { ChatScreen } from "../chat/ChatScreen";
import { freshChat } from "../chat/fresh";
import { MapScreen } from "../chat/MapScreen";
import { ProviderEditor } from "../providers/ProviderEditor";
import { Palette } from "../search/Palette";
import { SearchScreen } from "../search/SearchScreen";
import { SettingsScreen } from "../settings/SettingsScreen";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { Toaster } from "../ui/Toaster";
import { BinScreen } from "../workspace/BinScreen";
import { WorkspaceEditor } from "../workspace/WorkspaceEditor";
import { WorkspaceScreen } from "../workspace/WorkspaceScreen";
import { useDark } from "./look";
import { NotFound } from "./NotFound";
import { newChatAddress, useWorkspaceId } from "./places";
import { Sidebar } from "./Sidebar";
import { useShortcut } from "./shortcuts";

const narrow = () => matchMedia("(width < 48rem)").matches;

export function Frame() {
  const { t } = useTranslation();
  const [path, navigate] = useLocation();
  const search = useSearch();
  const [, route] = useRoute("/chat/:id");
  // "auto" is shown on a wide screen, and hidden on a narrow one.
  const [sidebar, setSidebar] = useState<"auto" | "hidden" | "over">("auto");
  const [palette, setPalette] = useState(false);
  const phone = usePhone();
  const workspaceId = useWorkspaceId();
  const dark = useDark();

  // A change of theme is no reason for another chat.
  const fresh = useMemo(() => (path === "/new" || path === "/" ? freshChat(search, dark) : null), [path, search]);
  const chatId = route?.id ?? fresh?.id;

  const toggleSidebar = () => setSidebar(sidebar !== "auto" ? "auto" : narrow() ? "over" : "hidden");
  const uncover = () => setSidebar((now) => (now === "over" ? "auto" : now));
  useEffect(uncover, [path, search]);
  useShortcut("sidebar", toggleSidebar);
  useShortcut("palette", () => setPalette(!palette));
  useShortcut("search", () => navigate("/search"));
  useShortcut("settings", () => navigate("/settings"));
  useShortcut("new_chat", () => navigate(newChatAddress(workspaceId)));

  return (
    <div className="shell" data-sidebar={sidebar}>
      <Sidebar onHide={toggleSidebar} onPick={uncover} />
      <main inert={sidebar === "over" && narrow()}>
        <IconButton className="icon menu" icon={PanelLeft} label={t("shell.showChats")} onClick={toggleSidebar} />
        {chatId ? (
          <ChatScreen key={chatId} chatId={chatId} fresh={fresh} phone={phone} />
        ) : (
          <>
            <Screens key={path} />
            {(phone.line || phone.error) && (
              <div className="column dock">
                {phone.error && <Notice onDismiss={phone.clearError}>{phone.error}</Notice>}
                {phone.line && <CallPanel line={phone.line} elsewhere />}
              </div>
            )}
          </>
        )}
        <Toaster />
      </main>
      {palette && <Palette onClose={() => setPalette(false)} />}
    </div>
  );
}

function Screens() {
  return (
    <Switch>
      <Route path="/chat/:id/map">{({ id }) => <MapScreen chatId={id} />}</Route>
      <Route path="/workspaces/new">{() => <WorkspaceEditor />}</Route>
      <Route path="/workspaces/:id">{({ id }) => <WorkspaceScreen id={id} />}</Route>
      <Route path="/workspaces/:id/edit">{({ id }) => <WorkspaceEditor id={id} />}</Route>
      <Route path="/assistants" component={AssistantsScreen} />
      <Route path="/assistants/new">{() => <AssistantEditor />}</Route>
      <Route path="/assistants/:id">{({ id }) => <AssistantEditor id={id} />}</Route>
      <Route path="/providers/new/:preset">{({ preset }) => <ProviderEditor presetId={preset} />}</Route>
      <Route path="/providers/:id">{({ id }) => <ProviderEditor id={id} />}</Route>
      <Route path="/gallery" component={GalleryScreen} />
      <Route path="/search" component={SearchScreen} />
      <Route path="/bin" component={BinScreen} />
      <Route path="/settings/:section?">{({ section }) => <SettingsScreen section={section} />}</Route>
      <Route>{() => <NotFound />}</Route>
    </Switch>
  );
}
