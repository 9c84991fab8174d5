import { Download, Pause, Play } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { AudioPart } from "../api/client";
import { chosenDevice } from "../audio/devices";
import { IconButton } from "../ui/IconButton";
import { takeTheFloor } from "./floor";

const SPEEDS = [1, 1.25, 1.5, 2, 0.75];

const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function Player({ part, disabled }: { part: AudioPart; disabled: boolean }) {
  const { t } = useTranslation();
  const audio = useRef<HTMLAudioElement>(null);
  const [playing, setPlaying] = useState(false);
  const [position, setPosition] = useState(0);
  const [speed, setSpeed] = useState(1);
  const duration = part.duration_ms / 1000;
  const address = `/api/audio/${part.blob}`;
  const bars = part.waveform.map((peak, at) => `M${at * 3 + 1.5} ${12 - peak / 10}v${peak / 5}`).join("");
  const width = part.waveform.length * 3;

  async function toggle() {
    const element = audio.current;
    if (!element || playing) return element?.pause();
    takeTheFloor(() => element.pause());
    if (chosenDevice("audiooutput")) await element.setSinkId?.(chosenDevice("audiooutput")).catch(() => {});
    element.play().catch(() => setPlaying(false));
  }

  return (
    <div className="player">
      {/* biome-ignore lint/a11y/useMediaCaption: the message beside it is its transcript */}
      <audio
        ref={audio}
        src={address}
        preload="none"
        onPlay={() => setPlaying(true)}
        onPause={() => setPlaying(false)}
        onEnded={() => setPosition(0)}
        onRateChange={(event) => setSpeed(event.currentTarget.playbackRate)}
        onTimeUpdate={(event) => setPosition(event.currentTarget.currentTime)}
      />
      <IconButton
        icon={playing ? Pause : Play}
        label={t(playing ? "player.pause" : "player.play")}
        disabled={disabled}
        onClick={toggle}
      />
      <div className="waveform">
        <svg viewBox={`0 0 ${width} 24`} preserveAspectRatio="none" aria-hidden="true">
          <path d={bars} />
          <svg width={(width * position) / duration} aria-hidden="true">
            <path className="played" d={bars} />
          </svg>
        </svg>
        <input
          type="range"
          aria-label={t("player.seek")}
          max={duration}
          step={0.1}
          value={position}
          onChange={({ target }) => {
            setPosition(target.valueAsNumber);
            if (audio.current) audio.current.currentTime = target.valueAsNumber;
          }}
        />
      </div>
      <time>{clock(position || Math.ceil(duration))}</time>
      <button
        type="button"
        title={t("player.speed")}
        onClick={() => {
          const next = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length] ?? 1;
          if (audio.current) audio.current.defaultPlaybackRate = audio.current.playbackRate = next;
        }}
      >
        {speed}×
      </button>
      <a className="icon" href={address} download="sayso.mp3" title={t("player.download")}>
        <Download aria-label={t("player.download")} />
      </a>
    </div>
  );
}
