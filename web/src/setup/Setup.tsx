import { useMutation } from "@tanstack/react-query";
import { AudioLines, Brain, Ear } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, type ModelFiles, type Preset, type Status } from "../api/client";
import { cache } from "../api/queries";
import { GpuAdvice } from "../models/GpuAdvice";
import { changeSettings } from "../settings/changing";
import logo from "../shell/logo.svg";
import { size } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Toaster } from "../ui/Toaster";
import { attempt } from "../ui/toasts";
import { Preferences } from "./Preferences";
import "./setup.css";

const ICONS = { model: Brain, recogniser: Ear, voice: AudioLines };

const missingBytes = (preset: Preset) =>
  preset.models.reduce((sum, model) => sum + (model.state === "installed" ? 0 : model.total_bytes), 0);

export function Setup({ status: { presets, setup, needs_setup }, onDone }: { status: Status; onDone(): void }) {
  const { t } = useTranslation();
  const install = useMutation({
    mutationFn: async (preset: Preset["name"]) => {
      await api.POST("/api/setup", { body: { preset } });
      await cache.refetchQueries({ queryKey: ["status"] });
    },
  });
  const [path, navigate] = useLocation();
  const leave = (to = path === "/setup" ? "/new" : path) => {
    navigate(to, { replace: true });
    onDone();
  };
  // In this tab, in another, or before a reload.
  const finished =
    setup && !setup.running && !setup.problem && (install.isSuccess || (path !== "/setup" && !needs_setup));
  useEffect(() => {
    if (finished) leave();
  });
  const pause = () => attempt(api.DELETE("/api/setup"));
  const skip = () =>
    changeSettings({ setup_skipped: true }).then(() => leave(needs_setup ? "/settings/models" : undefined));
  const [recommended, starter] = presets as [Preset, Preset];
  const shown = setup?.running ? setup.preset : setup?.preset.name === "starter" ? starter : recommended;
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
      <Preferences disabled={busy} />
      <GpuAdvice />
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
      <button type="button" className="link" onClick={busy ? pause : skip}>
        {t(busy ? "player.pause" : "setup.skip")}
      </button>
      <Toaster />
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
    paused: t("setup.progress", { done: size(model.done_bytes), total: size(model.total_bytes) }),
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
