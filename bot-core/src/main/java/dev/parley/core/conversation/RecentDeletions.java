package dev.parley.core.conversation;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.parley.core.chat.Message;
import dev.parley.core.chat.Posted;
import dev.parley.core.store.Database;
import dev.parley.core.time.Time;
import java.time.Duration;
import java.util.List;

/**
 * The messages that one platform has lately deleted, any of which may still arrive. Nearly all are
 * chatter that is not worth a write, so they are kept in memory. Safe for any thread.
 */
final class RecentDeletions {
  /** Slack sends an event for the last time about six minutes after the first. */
  private static final Duration KEPT = Duration.ofMinutes(10);

  private static final int MOST = 10_000;

  /** More than the inbox takes between two pulses. */
  private static final int NEWEST_ROWS = 1000;

  private final String platform;
  private final Database database;
  private final Cache<Posted, Boolean> deleted;

  RecentDeletions(String platform, Database database, Time time) {
    this.platform = platform;
    this.database = database;
    this.deleted =
        Caffeine.newBuilder()
            .maximumSize(MOST)
            .expireAfterWrite(KEPT)
            .ticker(time::nanos)
            .executor(Runnable::run)
            .build();
  }

  void add(String channel, String messageId) {
    deleted.put(new Posted(channel, messageId), true);
  }

  boolean includes(Message message) {
    return deleted.getIfPresent(new Posted(message.channel(), message.id())) != null;
  }

  /** Those that were stored all the same, by another process or at the moment of their deletion. */
  List<Posted> storedSince() {
    deleted.cleanUp();
    if (deleted.estimatedSize() == 0) {
      return List.of();
    }
    // The || keeps the planner off the platform's index, which would search all of its rows.
    return database.read(
        handle ->
            handle
                .select(
                    """
                    SELECT channel, message_id FROM inbox i
                    WHERE id > (SELECT MAX(id) FROM inbox) - ? AND kind IN ('MESSAGE', 'COMMAND')
                      AND platform || '' = ? AND NOT EXISTS (
                        SELECT 1 FROM inbox WHERE platform = i.platform AND channel = i.channel
                          AND message_id = i.message_id AND kind = 'DELETION'
                          AND revision = i.conversation)
                    """,
                    NEWEST_ROWS,
                    platform)
                .map((row, _) -> new Posted(row.getString(1), row.getString(2)))
                .filter(deleted.asMap()::containsKey)
                .list());
  }
}
