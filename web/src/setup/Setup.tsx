import { useMutation } from "@tanstack/react-query";
import { AudioLines, Brain, Ear } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, type ModelFiles, type Preset, type Status } from "../api/client";
import logo from "../shell/logo.svg";
import { Notice } from "../ui/Notice";
import "./setup.css";

const ICONS = { model: Brain, recogniser: Ear, voice: AudioLines };

const size = (bytes: number) => (bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

const missingBytes = (preset: Preset) =>
  preset.models.reduce((sum, model) => sum + (model.state === "installed" ? 0 : model.total_bytes), 0);

export function Setup({ status: { presets, setup } }: { status: Status }) {
  const { t } = useTranslation();
  const install = useMutation({ mutationFn: (preset: Preset["name"]) => api.POST("/api/setup", { body: { preset } }) });
  const [recommended, starter] = presets as [Preset, Preset];
  const shown = setup?.preset ?? recommended;
  const busy = install.isPending || setup?.running;
  const problem = install.error ?? setup?.problem;
  const refused = setup?.problem?.code === "hub_refused" && shown.name === "recommended";

  let action = missingBytes(shown) ? t("setup.download", { size: size(missingBytes(shown)) }) : t("setup.start");
  if (problem) action = t("retry");
  if (busy) action = t("setup.working");
  const starterAction = missingBytes(starter)
    ? t("setup.useStarter", { size: size(missingBytes(starter)) })
    : t("setup.useInstalledStarter");
  const offers: [Preset["name"], string][] = [
    [shown.name, action],
    shown.name === "starter" ? ["recommended", t("setup.useRecommended")] : ["starter", starterAction],
  ];
  if (refused && !busy) offers.reverse();

  return (
    <main className="setup">
      <img src={logo} alt="" />
      <h1>{t("setup.title")}</h1>
      <p>{t("setup.lead")}</p>
      <ul>
        {shown.models.map((model) => (
          <Row key={model.name} model={model} />
        ))}
      </ul>
      {problem && !busy && <Notice>{problem.message}</Notice>}
      {offers.slice(0, busy ? 1 : 2).map(([preset, label], at) => (
        <button
          key={preset}
          type="button"
          className={at ? "link" : "primary"}
          disabled={busy}
          onClick={() => install.mutate(preset)}
        >
          {label}
        </button>
      ))}
      <small>{t(refused || shown.name === "starter" ? "setup.starterNote" : "setup.source")}</small>
    </main>
  );
}

function Row({ model }: { model: ModelFiles }) {
  const { t } = useTranslation();
  const Icon = ICONS[model.kind];
  const note = {
    missing: size(model.total_bytes),
    downloading: t("setup.progress", { done: size(model.done_bytes), total: size(model.total_bytes) }),
    converting: t("setup.converting"),
    installed: t("setup.installed"),
  };
  return (
    <li data-state={model.state}>
      <Icon aria-hidden />
      <div>
        <strong>{model.title}</strong>
        {model.state === "downloading" ? (
          <progress value={model.done_bytes} max={model.total_bytes} aria-label={model.title} />
        ) : (
          <span>{t(`setup.${model.kind}`)}</span>
        )}
      </div>
      <span>{note[model.state]}</span>
    </li>
  );
}
