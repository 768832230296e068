import Database from "better-sqlite3";
import { migrate } from "./migrate.ts";
import { type Cached, openRowCache } from "./row-cache.ts";
import { asStorageError } from "./storage-error.ts";

export interface Store {
  /** A prepared statement, cached by its text. */
  sql<Row = unknown>(text: string): Database.Statement<unknown[], Row>;
  /** Commits `change` now, or joins the open transaction. If it throws, none of it happened. */
  transaction<Result>(change: () => Result): Result;
  /** As `transaction`, but changes queued in the same tick share one flush to disk. Each still fails alone. */
  commit<Result>(change: () => Result): Promise<Result>;
  /** Runs `effect` once the open transaction is on disk, and never if it is rolled back. */
  afterCommit(effect: () => void): void;
  /** For rows that every step reads many times. */
  cached: Cached;
  close(): void;
}

export interface StoreOptions {
  file: string;
  /** An effect threw; the commit before it stands. */
  onEffectError(error: unknown): void;
  /** Called when a commit is on disk and before anything acts on it. Crash tests cut the power here. */
  onCommit?(): void;
}

interface Queued extends PromiseWithResolvers<unknown> {
  change(): unknown;
}

export function openStore({ file, onEffectError, onCommit }: StoreOptions): Store {
  const db = openDatabase(file);
  const statements = new Map<string, Database.Statement>();
  const atomically = db.transaction((change: () => unknown) => change());
  const { cached, forgetAll } = openRowCache(db);
  let effects: (() => void)[] = [];
  let queued: Queued[] = [];

  function transaction<Result>(change: () => Result): Result {
    const nested = db.inTransaction;
    const effectsBefore = effects.length;
    let result: Result;
    try {
      result = atomically(change) as Result;
    } catch (error) {
      effects.length = effectsBefore;
      forgetAll();
      throw asStorageError(error);
    }
    if (!nested) runEffects();
    return result;
  }

  function runEffects() {
    const due = effects;
    effects = [];
    onCommit?.();
    for (const effect of due) {
      try {
        effect();
      } catch (error) {
        onEffectError(error);
      }
    }
  }

  function flush() {
    const batch = queued;
    queued = [];
    try {
      for (const settle of transaction(() => batch.map(attempt))) settle();
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  function attempt({ change, resolve, reject }: Queued): () => void {
    try {
      const result = transaction(change);
      return () => resolve(result);
    } catch (error) {
      // SQLite answers some errors, a full disk among them, by rolling the whole batch back.
      if (!db.inTransaction) throw error;
      return () => reject(error);
    }
  }

  return {
    sql<Row>(text: string) {
      let statement = statements.get(text);
      if (!statement) {
        statement = db.prepare(withOpaqueParameters(text));
        statements.set(text, statement);
      }
      return statement as Database.Statement<unknown[], Row>;
    },
    transaction,
    commit<Result>(change: () => Result) {
      const pending = Promise.withResolvers<unknown>();
      if (queued.push({ change, ...pending }) === 1) setImmediate(flush);
      return pending.promise as Promise<Result>;
    },
    afterCommit(effect) {
      if (db.inTransaction) effects.push(effect);
      else effect();
    },
    cached,
    close: () => db.close(),
  };
}

/**
 * SQLite plans a statement afresh at every call if a bound value might suggest a better plan, which costs
 * ten times what a lookup does. A unary plus changes no value, and hides it from the planner.
 */
function withOpaqueParameters(text: string): string {
  return text.replace(/'[^']*'|--.*|(\?\d*|@\w+)/g, (match, parameter) => (parameter ? `+${match}` : match));
}

function openDatabase(file: string): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(file);
    migrate(db);
    return db;
  } catch (error) {
    db?.close();
    throw asStorageError(error);
  }
}
