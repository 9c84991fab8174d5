import { Square, Volume2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { checkedFetch } from "../api/client";
import { fromPcm } from "../audio/pcm";
import { Speaker } from "../audio/speaker";
import { IconButton } from "../ui/IconButton";
import { show } from "../ui/toasts";
import { takeTheFloor } from "./floor";

const LEAD_MS = 10_000;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function read(address: string, signal: AbortSignal) {
  const speaker = new Speaker<null>(signal);
  const response = await checkedFetch(address, { signal });
  const reader = response.body?.getReader();
  let halfSample = new Uint8Array();
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const bytes = new Uint8Array(halfSample.length + chunk.value.length);
    bytes.set(halfSample);
    bytes.set(chunk.value, halfSample.length);
    halfSample = bytes.slice(bytes.length & ~1);
    speaker.play(fromPcm(bytes), null);
    await sleep(speaker.remainingMs - LEAD_MS);
  }
  await sleep(speaker.remainingMs);
}

/** With a `label` it is a chip, and without one an icon. */
export function ReadAloud({ address, label }: { address: string; label?: string }) {
  const { t } = useTranslation();
  const [reading, setReading] = useState<AbortController | null>(null);
  useEffect(() => () => reading?.abort(), [reading]);

  function start() {
    const life = new AbortController();
    life.signal.addEventListener("abort", () => setReading(null));
    takeTheFloor(() => life.abort());
    setReading(life);
    read(address, life.signal)
      .catch((error) => life.signal.aborted || show({ text: error.message, failure: true }))
      .finally(() => life.abort());
  }

  const Icon = reading ? Square : Volume2;
  const toggle = () => (reading ? reading.abort() : start());
  return label ? (
    <button type="button" className="chip" onClick={toggle}>
      <Icon aria-hidden /> {label}
    </button>
  ) : (
    <IconButton icon={Icon} label={t(reading ? "chat.stopReading" : "chat.readAloud")} onClick={toggle} />
  );
}
