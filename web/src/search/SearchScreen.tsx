import { MessageSquare, Search, SearchX } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "wouter";
import { useChats, useSearch, useWorkspaces } from "../api/queries";
import { hitAddress } from "../shell/places";
import { Field, MaybeSelect } from "../ui/fields";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Nothing, Screen } from "../ui/Screen";
import { workspaceChoices } from "../workspace/tree";
import { SearchBox, useQueryChange, useQueryText } from "./SearchBox";
import { Snippet } from "./Snippet";

export function SearchScreen() {
  const { t } = useTranslation();
  const query = useQueryText().trim();
  const workspace = useSearchParams()[0].get("workspace") || undefined;
  const change = useQueryChange();
  const choices = workspaceChoices(useWorkspaces() ?? []);
  const names = new Map(choices.length > 1 ? choices : []);
  const { hits, error, isFetching, hasNextPage, fetchNextPage } = useSearch(query, workspace);
  const titled = useChats({ q: query, workspace, limit: 5 });
  const chats = query && !titled.isPlaceholderData ? (titled.chats ?? []) : [];
  return (
    <Screen title={t("search.title")}>
      <SearchBox label={t("search.label")} />
      {names.size > 0 && (
        <Field label={t("search.where")}>
          <MaybeSelect
            none={t("search.everywhere")}
            options={choices}
            value={workspace ?? null}
            set={(id) => change("workspace", id ?? "")}
          />
        </Field>
      )}
      {error && <Notice>{error.message}</Notice>}
      {!error && !hits?.length && !chats.length && !(query && isFetching) && (
        <Nothing icon={query ? SearchX : Search}>
          <p>{query ? t("search.nothing", { query }) : t("search.hint")}</p>
        </Nothing>
      )}
      <ul className="rows">
        {chats.map((chat) => (
          <li key={chat.id}>
            <Link href={`/chat/${chat.id}`} className="row">
              <MessageSquare aria-hidden /> <strong>{chat.title}</strong>
            </Link>
          </li>
        ))}
        {hits?.map((hit) => (
          <li key={hit.message_id}>
            <Link href={hitAddress(hit)}>
              <strong>{hit.title}</strong>
              <Snippet hit={hit} />
              <small>
                {[names.get(hit.workspace_id), t(`chat.${hit.role}`), when(hit.created_at, false)]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </Link>
          </li>
        ))}
      </ul>
      {hasNextPage && (
        <button type="button" className="chip" onClick={() => fetchNextPage()}>
          {t("search.more")}
        </button>
      )}
    </Screen>
  );
}
