package dev.parley.discord;

import net.dv8tion.jda.api.JDA;
import net.dv8tion.jda.api.utils.data.DataObject;
import net.dv8tion.jda.internal.JDAImpl;
import net.dv8tion.jda.internal.handle.MessageUpdateHandler;
import org.jspecify.annotations.Nullable;

/**
 * Each of the bot's own edits comes back as an event, from which JDA would build a whole message.
 */
final class OwnEdits extends MessageUpdateHandler {
  private OwnEdits(JDAImpl jda) {
    super(jda);
  }

  /** Has {@code jda} pass them over. Call it before its socket opens. */
  static void ignore(JDA jda) {
    JDAImpl own = (JDAImpl) jda;
    own.getClient().getHandlers().put("MESSAGE_UPDATE", new OwnEdits(own));
  }

  @Override
  protected @Nullable Long handleInternally(DataObject message) {
    String self = getJDA().getSelfUser().getId();
    return message
            .optObject("author")
            .filter(author -> self.equals(author.getString("id", "")))
            .isPresent()
        ? null
        : super.handleInternally(message);
  }
}
