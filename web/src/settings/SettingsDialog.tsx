import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type Settings } from "../api/client";
import { cache } from "../api/queries";
import { canChooseSpeaker } from "../audio/devices";
import { IconButton } from "../shell/IconButton";
import { Notice } from "../shell/Notice";
import { DevicePicker, useDevices } from "./DevicePicker";
import "./settings.css";

const FIRST_FIXED_WAIT_S = 3;

export function SettingsDialog({ settings: saved, onClose }: { settings: Settings; onClose(): void }) {
  const { t } = useTranslation();
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string | null>(null);
  // Shown at once, without waiting for the server.
  const [edits, setEdits] = useState<Partial<Settings>>({});
  const settings = { ...saved, ...edits };
  const devices = useDevices(setError);
  useEffect(() => dialog.current?.showModal(), []);

  function change(body: Partial<Settings>) {
    setError(null);
    setEdits({ ...edits, ...body });
    api.PATCH("/api/settings", { body }).then(
      ({ data }) => cache.setQueryData(["settings"], data),
      (failure) => {
        setError(failure.message);
        setEdits({});
      },
    );
  }

  const choose =
    <Key extends string>(options: Record<Key, string>, value: Key, onChange: (value: Key) => void) =>
    (id: string) => (
      <select id={id} value={value} onChange={({ target }) => onChange(target.value as Key)}>
        {Object.entries<string>(options).map(([key, label]) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </select>
    );
  const toggle = (name: "barge_in" | "think_in_calls" | "keep_recordings") => (id: string) => (
    <input id={id} type="checkbox" checked={settings[name]} onChange={(e) => change({ [name]: e.target.checked })} />
  );
  const { patience } = settings;
  const all = { returnObjects: true } as const;

  return (
    <dialog ref={dialog} className="settings" aria-label={t("settings.title")} onClose={onClose}>
      <header>
        <h2>{t("settings.title")}</h2>
        <IconButton icon={X} label={t("close")} onClick={() => dialog.current?.close()} />
      </header>
      {error && <Notice>{error}</Notice>}
      <h3>{t("settings.ways")}</h3>
      <Row label={t("settings.talkBy")}>
        {choose(t("settings.talkByOptions", all), settings.talk_by, (talk_by) => change({ talk_by }))}
      </Row>
      <Row label={t("settings.speak")}>
        {choose(t("settings.speakOptions", all), settings.speak, (speak) => change({ speak }))}
      </Row>
      <Row label={t("settings.think")} help={t("settings.thinkHelp")}>
        {toggle("think_in_calls")}
      </Row>
      <h3>{t("settings.turns")}</h3>
      <Row label={t("settings.patience")} help={typeof patience === "string" ? t("settings.patienceHelp") : undefined}>
        {choose(t("settings.patienceOptions", all), typeof patience === "string" ? patience : "fixed", (value) =>
          change({ patience: value === "fixed" ? FIRST_FIXED_WAIT_S : value }),
        )}
      </Row>
      {typeof patience === "number" && (
        <Row label={t("settings.seconds")}>
          {(id) => (
            <Slider id={id} unit=" s" range={[0.5, 15, 0.5]} value={patience} set={(v) => change({ patience: v })} />
          )}
        </Row>
      )}
      <Row label={t("settings.bargeIn")} help={t("settings.bargeInHelp")}>
        {toggle("barge_in")}
      </Row>
      <h3>{t("settings.sound")}</h3>
      <Row label={t("settings.microphone")}>{(id) => <DevicePicker id={id} kind="audioinput" {...devices} />}</Row>
      {canChooseSpeaker() && (
        <Row label={t("settings.speaker")}>{(id) => <DevicePicker id={id} kind="audiooutput" {...devices} />}</Row>
      )}
      <Row label={t("settings.speed")}>
        {(id) => (
          <Slider
            id={id}
            unit="×"
            range={[0.5, 2, 0.05]}
            value={settings.voice_speed}
            set={(v) => change({ voice_speed: v })}
          />
        )}
      </Row>
      <Row label={t("settings.keep")} help={t("settings.keepHelp")}>
        {toggle("keep_recordings")}
      </Row>
      <Row label={t("settings.vocabulary")} help={t("settings.vocabularyHelp")}>
        {(id) => (
          <textarea
            id={id}
            rows={2}
            maxLength={300}
            value={settings.vocabulary}
            onChange={({ target }) => change({ vocabulary: target.value })}
          />
        )}
      </Row>
    </dialog>
  );
}

function Row({ label, help, children }: { label: string; help?: string; children(id: string): ReactNode }) {
  const id = useId();
  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{label}</label>
        {help && <small>{help}</small>}
      </div>
      {children(id)}
    </div>
  );
}

type SliderProps = { id: string; unit: string; range: number[]; value: number; set(value: number): void };

function Slider({ id, unit, range: [min, max, step], value, set }: SliderProps) {
  return (
    <span className="slider">
      <input type="range" {...{ id, min, max, step, value }} onChange={({ target }) => set(target.valueAsNumber)} />
      <span>
        {value}
        {unit}
      </span>
    </span>
  );
}
