import { useTranslation } from "react-i18next";
import { useEventStream } from "../api/events";
import { useAssistants, useSettings, useStatus, useWorkspaces } from "../api/queries";
import { Setup } from "../setup/Setup";
import { Frame } from "./Frame";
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
      {status?.needs_setup && <Setup status={status} />}
      {status && loaded && !status.needs_setup && <Frame />}
    </>
  );
}
