import { useTranslation } from "react-i18next";
import type { Message } from "../api/client";
import { when } from "../ui/format";

const STAGES = ["detect_ms", "recognise_ms", "model_ms", "voice_ms", "hold_ms"] as const;

export function Fact({ name, minor, children }: { name: string; minor?: boolean; children: string | number | null }) {
  return (
    children !== null && (
      <div className={minor ? "stage" : undefined}>
        <dt>{name}</dt>
        <dd>{children}</dd>
      </div>
    )
  );
}

export function Details({ message: { timings, usage, model, created_at } }: { message: Message }) {
  const { t } = useTranslation();
  const { gap, first_token_ms, tokens_per_second } = timings;
  if (first_token_ms === null) return <time className="ending">{when(created_at)}</time>;
  const ms = (value: number) => t("timings.ms", { value });
  const seconds = ((gap?.total_ms ?? first_token_ms) / 1000).toFixed(2);
  return (
    <details className="timings">
      <summary>{t(gap ? "timings.answeredIn" : "timings.firstTokenIn", { seconds })}</summary>
      <dl className="facts">
        <Fact name={t("model")}>{model}</Fact>
        <Fact name={t("timings.time")}>{when(created_at)}</Fact>
        {gap && <Fact name={t("timings.total_ms")}>{ms(gap.total_ms)}</Fact>}
        {gap &&
          STAGES.map((stage) => (
            <Fact key={stage} name={t(`timings.${stage}`)} minor>
              {ms(gap[stage])}
            </Fact>
          ))}
        <Fact name={t("timings.firstToken")}>{ms(first_token_ms)}</Fact>
        <Fact name={t("timings.speed")}>{tokens_per_second}</Fact>
        <Fact name={t("timings.tokens")}>{usage && `${usage.input_tokens} / ${usage.output_tokens}`}</Fact>
        <Fact name={t("timings.cost")}>{usage?.cost ? t("cost", { cost: usage.cost }) : null}</Fact>
      </dl>
    </details>
  );
}
