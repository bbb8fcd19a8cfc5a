package dev.parley.core;

import dev.parley.api.BotFunction;
import dev.parley.api.Param;
import dev.parley.fakes.openai.Asked;
import dev.parley.fakes.openai.Script;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of commands, personas and access share. */
public abstract class HallFixture {
  protected static final String HELLO = "Hello.";

  @TempDir protected Path data;
  @AutoClose protected Hall hall;
  protected Hall.Place thread;

  /** Functions whose results show who was let in. */
  public record Office() {
    @BotFunction(description = "Gives a salary.", readOnly = true)
    public String salary(@Param("Whose") String name) {
      return "ninety thousand";
    }

    @BotFunction(description = "Gives the menu.", readOnly = true)
    public String menu() {
      return "lentil soup";
    }
  }

  @BeforeEach
  void gather() {
    hall = new Hall(data, null);
    thread = hall.thread();
  }

  /** The model calls both of the plugin {@code test}'s functions. */
  protected void callTheOffice() {
    hall.engine
        .functions(new Office())
        .calling(Script.call("salary", "{\"name\":\"Ana\"}").andCall("menu", "{}"));
  }

  protected Asked request() {
    return hall.engine.lastRequest();
  }
}
