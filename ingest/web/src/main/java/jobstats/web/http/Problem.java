package jobstats.web.http;

import java.util.Locale;

/** Why a page cannot be shown. */
public record Problem(int status, String message) {
  public String title() {
    return switch (status) {
      case 401 -> "Sign in";
      case 403 -> "Not allowed";
      case 404 -> "Not found";
      default -> status >= 500 ? "Not available" : "That did not work";
    };
  }

  /** The message, which is worded to follow a program's name, as a sentence. */
  public String sentence() {
    return message.isEmpty()
        ? ""
        : message.substring(0, 1).toUpperCase(Locale.ROOT) + message.substring(1);
  }
}
