package dev.parley.core.conversation;

import dev.parley.core.Hall;
import dev.parley.core.store.Database;
import dev.parley.fakes.Postgres;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on SQLite and on PostgreSQL. */
@ParameterizedClass(name = "shared: {0}")
@ValueSource(booleans = {false, true})
abstract class OnBothDatabases {
  private static String migrated;

  @Parameter boolean shared;

  @AutoClose Hall hall;

  @BeforeAll
  static void migrateOnce(@TempDir Path folder) {
    if (migrated == null) {
      migrated = Postgres.freshDatabase();
      Database.open(folder, migrated).close();
    }
  }

  @BeforeEach
  void open(@TempDir Path folder) {
    hall = new Hall(folder, shared ? Postgres.copyOf(migrated) : null);
    hall.engine.functions(new Tools());
  }
}
