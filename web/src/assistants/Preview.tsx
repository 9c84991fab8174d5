import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Assistant, api, dataOf } from "../api/client";
import { Notice } from "../ui/Notice";

const TYPING_REST_MS = 200;

type Props = { request: { chat_id?: string; assistant?: Assistant }; dependsOn?: unknown };

/** The instructions exactly as the model will get them. */
export function Preview({ request, dependsOn }: Props) {
  const { t } = useTranslation();
  const [way, setWay] = useState<"typed" | "spoken">("typed");
  const { data, error } = useQuery({
    queryKey: ["preview", request, dependsOn],
    queryFn: async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_REST_MS));
      return dataOf(api.POST("/api/preview", { body: request, signal }));
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (error) return <Notice>{error.message}</Notice>;
  return (
    <div className="card preview">
      <div className="row">
        {(["typed", "spoken"] as const).map((name) => (
          <button key={name} type="button" className="chip" aria-pressed={way === name} onClick={() => setWay(name)}>
            {t(`preview.${name}`)}
          </button>
        ))}
        <small>{data?.[way] && t(`assistant.roles.${data.role}`)}</small>
      </div>
      <p dir="auto">{data && (data[way] || <span className="muted">{t("preview.nothing")}</span>)}</p>
    </div>
  );
}
