import { Download, Pause, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ModelFiles, type Shelved } from "../api/client";
import { useStatus } from "../api/queries";
import { Dialog } from "../ui/Dialog";
import { languageName, size } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { attempt } from "../ui/toasts";
import { pull } from "./library";

type Props = { model: ModelFiles & Partial<Shelved>; onUse?(): void };

export function ModelRow({ model: listed, onUse }: Props) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const status = useStatus();
  const model = { ...listed, ...status?.downloads.find(({ name }) => name === listed.name) };
  const { name, title, state, done_bytes, total_bytes } = model;
  const isDefault = status?.engines.some((engine) => engine.name.replace(/#\w+$/, "") === name);
  const busy = state === "downloading" || state === "converting";
  const progress = t("setup.progress", { done: size(done_bytes), total: size(total_bytes) });
  const facts = [
    state === "converting"
      ? t("setup.converting")
      : total_bytes > 0 && (busy || state === "paused" ? progress : size(total_bytes)),
    model.language && languageName(model.language),
    model.licence,
    name.startsWith("ollama/") && "Ollama",
    model.removable === false && t("library.own"),
    model.fits === false && t("library.tooBig"),
  ];
  const remove = () => attempt(api.DELETE("/api/library", { params: { query: { name } } }));
  return (
    <li className="row">
      <div>
        <span>
          {title} {state === "installed" && isDefault && <span className="badge">{t("default")}</span>}{" "}
          {model.loaded && <span className="badge">{t("library.loaded")}</span>}
        </span>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {busy && <progress aria-label={title} max={total_bytes || 1} value={done_bytes} />}
        {model.problem && <Notice>{model.problem.message}</Notice>}
      </div>
      {busy && (
        <IconButton
          icon={Pause}
          label={t("library.pause", { title })}
          onClick={() => attempt(api.POST("/api/library/cancel", { body: { name } }))}
        />
      )}
      {(state === "missing" || state === "paused") && (
        <IconButton icon={Download} label={t(`library.${state}`, { title })} onClick={() => attempt(pull(name))} />
      )}
      {state === "installed" && onUse && !isDefault && (
        <button type="button" className="chip" aria-label={t("gallery.useNamed", { name: title })} onClick={onUse}>
          {t("gallery.use")}
        </button>
      )}
      {(state === "paused" || (state === "installed" && model.removable)) && (
        <IconButton
          icon={Trash2}
          label={t("library.remove", { title })}
          onClick={state === "paused" ? remove : () => setAsking(true)}
        />
      )}
      {asking && (
        <Dialog title={t("library.remove", { title })} onClose={() => setAsking(false)}>
          <p>{t(name.startsWith("ollama/") ? "library.removeFromOllama" : "library.removeHelp")}</p>
          <footer className="row">
            <button type="button" className="primary danger" onClick={() => remove().then(() => setAsking(false))}>
              {t("delete")}
            </button>
          </footer>
        </Dialog>
      )}
    </li>
  );
}
