import { Check, Mic, MicOff, PhoneOff, Square, Volume2, VolumeX, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { IconButton } from "../ui/IconButton";
import { Level } from "./Level";
import type { Line, LineView } from "./line";
import { PushToTalk } from "./PushToTalk";
import { useLineView } from "./useLine";
import "./call.css";

function describe(line: Line, view: LineView) {
  if (view.state !== "listening") return { state: view.state, hint: null };
  if (view.silent) return { state: "silent", hint: "silentHint" } as const;
  if (line.recording) return { state: "recording", hint: "recordHint" } as const;
  if (!line.isCall) return { state: "thinking", hint: null } as const;
  if (!view.muted) return { state: "listening", hint: "hint" } as const;
  if (line.kind === "push_to_talk") return { state: "waiting", hint: "holdHint" } as const;
  return { state: "muted", hint: "mutedHint" } as const;
}

export function CallPanel({ line, elsewhere }: { line: Line; elsewhere: boolean }) {
  const { t } = useTranslation();
  const view = useLineView(line, (view) => view) ?? line.view;
  const { state, hint } = describe(line, view);
  return (
    <section className="call" data-state={state} aria-label={t("call.region")}>
      <Level line={line} />
      <div className="call-text">
        <strong role="status">{t(`call.${state}`)}</strong>
        {elsewhere ? (
          <Link href={`/chat/${line.chatId}`}>{t("call.back")}</Link>
        ) : (
          <span>{hint && !view.hearing && t(`call.${hint}`)}</span>
        )}
      </div>
      <div className="call-controls">
        {line.recording ? (
          <>
            <IconButton className="round" icon={X} label={t("call.discard")} onClick={() => line.discard()} />
            <button type="button" className="primary" onClick={() => line.sendNow()}>
              <Check aria-hidden /> {t("call.done")}
            </button>
          </>
        ) : (
          <>
            {line.kind === "call" && view.hearing && (
              <button type="button" className="secondary" onClick={() => line.sendNow()}>
                {t("call.sendNow")}
              </button>
            )}
            {line.kind === "push_to_talk" && <PushToTalk line={line} held={!view.muted} />}
            {line.kind === "call" && (
              <IconButton
                className={view.muted ? "round on" : "round"}
                icon={view.muted ? MicOff : Mic}
                label={t(view.muted ? "call.unmute" : "call.mute")}
                onClick={() => line.setMuted(!view.muted)}
              />
            )}
            <IconButton
              className={view.speakerMuted ? "round on" : "round"}
              icon={view.speakerMuted ? VolumeX : Volume2}
              label={t(view.speakerMuted ? "call.unmuteSpeaker" : "call.muteSpeaker")}
              onClick={() => line.setSpeakerMuted(!view.speakerMuted)}
            />
            <IconButton
              className="round danger"
              icon={line.isCall ? PhoneOff : Square}
              label={t(line.isCall ? "call.hangUp" : "call.stop")}
              onClick={() => line.close()}
            />
          </>
        )}
      </div>
    </section>
  );
}
