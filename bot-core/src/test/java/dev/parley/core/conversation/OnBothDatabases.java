package dev.parley.core.conversation;

import dev.parley.core.Hall;
import dev.parley.fakes.Postgres;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on SQLite and on PostgreSQL. */
@ParameterizedClass(name = "shared: {0}")
@ValueSource(booleans = {false, true})
abstract class OnBothDatabases {
  @Parameter boolean shared;

  @AutoClose Hall hall;

  @BeforeEach
  void open(@TempDir Path folder) {
    hall = new Hall(folder, shared ? Postgres.freshDatabase() : null);
    hall.engine.functions(new Tools());
  }
}
