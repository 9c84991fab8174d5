import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import type { Status } from "../api/client";
import { useEventStream } from "../api/events";
import { useAssistants, useSettings, useStatus, useWorkspaces } from "../api/queries";
import { Setup } from "../setup/Setup";
import { Frame } from "./Frame";
import { useLook } from "./look";
import "./shell.css";

export function App() {
  const { t } = useTranslation();
  const reachable = useEventStream();
  const status = useStatus();
  const loaded = [useSettings(), useWorkspaces(), useAssistants()].every(Boolean);
  return (
    <>
      {!reachable && (
        <p className="offline" role="alert">
          {t("shell.offline")}
        </p>
      )}
      {status && loaded && <Loaded status={status} />}
    </>
  );
}

function Loaded({ status }: { status: Status }) {
  const [path] = useLocation();
  useLook(useSettings());
  // Once it is on screen it stays until it is finished or skipped, even if a choice leaves nothing to download.
  const [settingUp, setSettingUp] = useState(status.needs_setup);
  if (!settingUp && path !== "/setup") return <Frame />;
  return <Setup status={status} onDone={() => setSettingUp(false)} />;
}
