import { t } from "i18next";
import { socketAddress } from "../api/client";
import { Microphone } from "../audio/microphone";
import { fromBase64, fromPcm, toBase64 } from "../audio/pcm";
import { Speaker } from "../audio/speaker";

const TICK_MS = 100;
const DEAD_MICROPHONE_MS = 4000;

/** A call goes on until it is hung up. The other kinds carry one turn: recorded, recorded for review, or typed. */
export type LineKind = "call" | "push_to_talk" | "record" | "review" | "typing";
export type Spoken = { messageId: string; start: number; end: number };
export type LineView = {
  state: "connecting" | "listening" | "thinking" | "speaking";
  hearing: boolean;
  caption: string;
  spoken: Spoken | null;
  muted: boolean;
  speakerMuted: boolean;
  silent: boolean;
};
type Handlers = { onEnd(): void; onError(message: string): void; onDictated(text: string): void };
type Place = { start_ms: number; text_start: number; text_end: number };
type Incoming =
  | { type: "session.updated" | "response.created" | "response.done" }
  | { type: "input_audio_buffer.speech_started" | "input_audio_buffer.speech_stopped" }
  | { type: "sayso.state"; state: LineView["state"] }
  | { type: "sayso.partial_transcript"; text: string }
  | { type: "conversation.item.input_audio_transcription.completed"; transcript: string }
  | { type: "response.output_audio.delta"; item_id: string; delta: string; sayso: Place }
  | { type: "error"; error: { code: string; message: string } };

/** The page's end of the Realtime socket. It owns the microphone, the speaker and the socket until `close`. */
export class Line {
  view: LineView = {
    state: "connecting",
    hearing: false,
    caption: "",
    spoken: null,
    muted: false,
    speakerMuted: false,
    silent: false,
  };
  private readonly life = new AbortController();
  private readonly microphoneLife = new AbortController();
  private readonly speaker = new Speaker<Place & { messageId: string }>(this.life.signal);
  private readonly microphone = new Microphone(this.speaker.context, this.microphoneLife.signal, (error) =>
    this.fail(error.message),
  );
  private readonly socket: WebSocket;
  private readonly unsent: string[] = [];
  private readonly listeners = new Set<() => void>();
  private readonly ticker = window.setInterval(() => this.tick(), TICK_MS);
  private unstored = "";
  private warm = false;
  private microphoneOpen = false;
  private finishing = false;
  /** The reply that is ending makes way for another. */
  private replaced = false;

  constructor(
    readonly kind: LineKind,
    readonly chatId: string,
    speaks: boolean,
    private readonly handlers: Handlers,
  ) {
    // Words that are up for review are not part of the chat yet.
    this.socket = new WebSocket(socketAddress(kind === "review" ? "/v1/realtime" : `/v1/realtime?chat=${chatId}`));
    this.socket.onopen = () => {
      for (const text of this.unsent.splice(0)) this.socket.send(text);
    };
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = () => this.fail(t("call.lost"));
    this.send("session.update", {
      session: {
        output_modalities: [speaks && kind !== "review" ? "audio" : "text"],
        audio: kind === "review" ? { input: { turn_detection: null } } : {},
        sayso: { listen: kind !== "typing", captions: true, hold_open: kind !== "call" },
      },
    });
    if (kind === "push_to_talk") this.setMuted(true);
    if (kind !== "typing")
      this.microphone
        .open((pcm) => this.send("input_audio_buffer.append", { audio: toBase64(pcm) }))
        .then(
          () => {
            this.microphoneOpen = true;
            this.checkReady();
          },
          (error) => this.fail(error.message),
        );
  }

  get isCall(): boolean {
    return this.kind === "call" || this.kind === "push_to_talk";
  }

  get recording(): boolean {
    return (this.kind === "record" || this.kind === "review") && !this.microphoneLife.signal.aborted;
  }

  get level(): number {
    return this.view.state === "speaking" ? this.speaker.level : this.microphone.level;
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  setMuted(muted: boolean) {
    this.microphone.setMuted(muted);
    this.show({ muted });
  }

  setSpeakerMuted(speakerMuted: boolean) {
    this.speaker.setMuted(speakerMuted);
    this.show({ speakerMuted });
  }

  sendNow() {
    this.send(this.kind === "review" ? "input_audio_buffer.commit" : "sayso.send_now");
    if (this.recording) {
      this.microphoneLife.abort();
      this.show({ state: "thinking" });
    }
  }

  stopReply(replaced = false) {
    this.replaced = replaced;
    this.finishing &&= !replaced;
    this.speaker.drop();
    this.send("response.cancel");
  }

  /** Answer the chat as it stands, or give another version of a reply. */
  respond(again: { instead_of?: string; model?: string } = {}) {
    this.send("response.create", { response: { sayso: again } });
  }

  discard() {
    this.send("input_audio_buffer.clear");
    this.close();
  }

  close() {
    if (this.life.signal.aborted) return;
    this.microphoneLife.abort();
    this.life.abort();
    window.clearInterval(this.ticker);
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.handlers.onEnd();
  }

  private receive(event: Incoming) {
    switch (event.type) {
      case "session.updated":
        this.warm = true;
        return this.checkReady();
      case "sayso.state":
        return this.show({ state: event.state });
      case "input_audio_buffer.speech_started":
        this.speaker.drop();
        return this.show({ hearing: true, caption: "" });
      case "input_audio_buffer.speech_stopped":
        return this.show({ hearing: false, caption: "" });
      case "sayso.partial_transcript":
        return this.show({ caption: event.text });
      case "conversation.item.input_audio_transcription.completed":
        this.unstored = event.transcript;
        if (this.kind !== "review") return;
        this.handlers.onDictated(event.transcript);
        return this.close();
      case "response.output_audio.delta":
        return this.speaker.play(fromPcm(fromBase64(event.delta)), { ...event.sayso, messageId: event.item_id });
      case "response.created":
        this.unstored = "";
        this.replaced = false;
        return;
      case "response.done":
        this.finishing = !this.isCall && !this.replaced;
        return;
      case "error":
        return this.receiveError(event.error);
    }
  }

  private receiveError({ code, message }: { code: string; message: string }) {
    // Words that the disk refused go into the message box.
    if (this.unstored && (code === "disk_full" || code === "database_error")) this.handlers.onDictated(this.unstored);
    this.unstored = "";
    // Typed words are stored even when the model is down; the reply then shows why it failed.
    if (this.kind === "typing" && !this.warm) return;
    if (!this.warm || !this.isCall || code === "chat_gone") this.fail(message);
    else if (code !== "input_audio_buffer_commit_empty") this.handlers.onError(message);
  }

  private checkReady() {
    if (this.warm && this.microphoneOpen && this.view.state === "connecting") this.show({ state: "listening" });
  }

  private tick() {
    const playing = this.speaker.playing;
    if (playing) {
      const { messageId, start_ms, text_start, text_end } = playing.tag;
      this.send("sayso.playback", { item_id: messageId, audio_end_ms: start_ms + playing.elapsedMs });
      if (this.view.spoken?.end !== text_end) this.show({ spoken: { messageId, start: text_start, end: text_end } });
    } else if (this.view.spoken) this.show({ spoken: null });
    const silent = this.microphoneOpen && performance.now() - this.microphone.lastAliveAt > DEAD_MICROPHONE_MS;
    if (silent !== this.view.silent) this.show({ silent });
    if (this.finishing && !this.speaker.remainingMs) this.close();
  }

  private send(type: string, fields: object = {}) {
    const text = JSON.stringify({ type, ...fields });
    if (this.socket.readyState === WebSocket.CONNECTING) this.unsent.push(text);
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  private show(changes: Partial<LineView>) {
    this.view = { ...this.view, ...changes };
    for (const listener of this.listeners) listener();
  }

  private fail(message: string) {
    if (this.life.signal.aborted) return;
    this.handlers.onError(message);
    this.close();
  }
}
