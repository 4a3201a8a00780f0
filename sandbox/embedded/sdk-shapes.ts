// The little of the MCP SDK that is used here. It is typed by shape, since the copy that runs is the user's own.

/** The SDK's low-level `Server`, which an `McpServer` has as `server`. */
export interface SdkServer {
  readonly transport?: unknown;
  connect(transport: never): Promise<void>;
  getClientVersion(): { name: string } | undefined;
}

/** What a transport knows of a message, such as who sent it. It is passed on as it is. */
export interface MessageExtra {
  requestInfo?: unknown;
}

export type Message = Record<string, unknown>;

export interface SdkTransport {
  readonly sessionId?: string;
  onmessage?: (message: Message, extra?: MessageExtra) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  start(): Promise<void>;
  send(message: Message, options?: unknown): Promise<void>;
  close(): Promise<void>;
}
