import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { VList } from "virtua";
import { Link } from "wouter";
import { api, dataOf } from "../api/client";
import { inChat, useBranch } from "../api/queries";
import { NotFound } from "../shell/NotFound";
import { useTitle } from "../ui/Screen";
import { rowsOf } from "./map";
import "./map.css";

// Forks nested deeper than this share a column, or the text would be pushed off the screen.
const MAX_LANES = 10;

export function MapScreen({ chatId }: { chatId: string }) {
  const { t } = useTranslation();
  const { data: branch, error } = useBranch(chatId);
  const { data: nodes } = useQuery({
    queryKey: ["tree", chatId],
    queryFn: () => dataOf(api.GET("/api/chats/{chat_id}/tree", inChat(chatId))),
    gcTime: 0,
  });
  const rows = useMemo(() => rowsOf(nodes ?? []), [nodes]);
  const shown = new Set(branch?.messages.map(({ id }) => id));
  useTitle(t("map.title"));
  if (error) return <NotFound why={error.message} />;
  return (
    <>
      <header className="chatbar">
        <h1>{t("map.of", { title: branch?.chat.title ?? "" })}</h1>
        <Link href={`/chat/${chatId}`} className="chip">
          <ArrowLeft aria-hidden /> {t("map.back")}
        </Link>
      </header>
      <p className="column muted">{t("map.help")}</p>
      <VList className="scroller" data={rows}>
        {({ node, lanes, version, leaf }) => (
          <div key={node.id} className="column">
            <Link
              href={`/chat/${chatId}?message=${node.id}`}
              className={`node ${node.role}`}
              aria-current={shown.has(node.id)}
            >
              {lanes.slice(-MAX_LANES).map((goesOn, at, all) => (
                <i key={at} data-line={goesOn} data-turn={Boolean(version) && at === all.length - 1} />
              ))}
              <b data-above={!version && node.parent_id !== null} data-below={!leaf} />
              <small>{t(`chat.${node.role}`)}</small>
              <span dir="auto">{node.snippet || "…"}</span>
              {version && <small>{version.join(" / ")}</small>}
            </Link>
          </div>
        )}
      </VList>
    </>
  );
}
