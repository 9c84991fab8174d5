import { Square, Volume2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { checkedFetch, type Message } from "../api/client";
import { fromPcm } from "../audio/pcm";
import { Speaker } from "../audio/speaker";
import { IconButton } from "../ui/IconButton";
import { takeTheFloor } from "./floor";

const LEAD_MS = 10_000;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function read(message: Message, signal: AbortSignal) {
  const speaker = new Speaker<null>(signal);
  const response = await checkedFetch(`/api/chats/${message.chat_id}/messages/${message.id}/speech`, { signal });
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

export function ReadAloud({ message, onError }: { message: Message; onError(text: string): void }) {
  const { t } = useTranslation();
  const [reading, setReading] = useState<AbortController | null>(null);
  useEffect(() => () => reading?.abort(), [reading]);

  function start() {
    const life = new AbortController();
    life.signal.addEventListener("abort", () => setReading(null));
    takeTheFloor(() => life.abort());
    setReading(life);
    read(message, life.signal)
      .catch((error) => life.signal.aborted || onError(error.message))
      .finally(() => life.abort());
  }

  return (
    <IconButton
      icon={reading ? Square : Volume2}
      label={t(reading ? "chat.stopReading" : "chat.readAloud")}
      onClick={() => (reading ? reading.abort() : start())}
    />
  );
}
