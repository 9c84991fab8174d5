import { Mic } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Microphone } from "../audio/microphone";
import { Notice } from "../ui/Notice";

const CHECK_MS = 10_000;
// Well above a quiet room, and well under speech.
const HEARD_LEVEL = 0.03;

export function MicrophoneCheck() {
  const { t } = useTranslation();
  const [state, setState] = useState<"idle" | "listening" | "heard" | "silent" | Error>("idle");
  const [level, setLevel] = useState(0);
  const listening = state === "listening";
  useEffect(() => {
    if (!listening) return;
    const [life, context] = [new AbortController(), new AudioContext()];
    const microphone = new Microphone(context, life.signal, setState);
    let timer: number | undefined;
    microphone
      .open(() => {
        setLevel(microphone.level);
        timer ??= window.setTimeout(() => setState("silent"), CHECK_MS);
        if (microphone.level > HEARD_LEVEL) setState("heard");
      })
      .catch((error) => life.signal.aborted || setState(error));
    return () => {
      clearTimeout(timer);
      life.abort();
      context.close();
    };
  }, [listening]);
  return (
    <>
      <div className="field">
        <button type="button" className="chip" disabled={listening} onClick={() => setState("listening")}>
          <Mic aria-hidden /> {t("microphoneCheck.start")}
        </button>
        {listening && <meter aria-label={t("call.level")} max={HEARD_LEVEL} value={level} />}
        <small role="status">{typeof state === "string" && state !== "idle" && t(`microphoneCheck.${state}`)}</small>
      </div>
      {state instanceof Error && <Notice>{state.message}</Notice>}
    </>
  );
}
