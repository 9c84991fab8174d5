import { useTranslation } from "react-i18next";
import type { Message } from "../api/client";

const STAGES = ["detect_ms", "recognise_ms", "model_ms", "voice_ms", "hold_ms"] as const;

export function Timings({ message: { timings, usage, model } }: { message: Message }) {
  const { t } = useTranslation();
  const { gap, first_token_ms, tokens_per_second } = timings;
  if (first_token_ms === null) return null;
  const ms = (value: number) => t("timings.ms", { value });
  const seconds = ((gap?.total_ms ?? first_token_ms) / 1000).toFixed(2);
  const row = (name: string, value: string | number | null, className?: string) =>
    value !== null && (
      <div key={name} className={className}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    );
  return (
    <details className="timings">
      <summary>{t(gap ? "timings.answeredIn" : "timings.firstTokenIn", { seconds })}</summary>
      <dl>
        {gap && row(t("timings.total_ms"), ms(gap.total_ms))}
        {gap && STAGES.map((stage) => row(t(`timings.${stage}`), ms(gap[stage]), "stage"))}
        {row(t("timings.firstToken"), ms(first_token_ms))}
        {row(t("timings.speed"), tokens_per_second)}
        {row(t("timings.tokens"), usage && `${usage.input_tokens} / ${usage.output_tokens}`)}
        {row(t("timings.model"), model)}
      </dl>
    </details>
  );
}
