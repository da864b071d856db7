package jobstats.web.page;

import java.util.Optional;
import jobstats.web.http.Problem;

/** A form as it was sent, and what is wrong with it. */
public record RefusedSearch(Filters filters, Optional<PageScope> scope, Problem problem) {
  /** The heading of the page at this path, as far as it is known. */
  public String title(String path) {
    return switch (path) {
      case "/jobs", "/top" ->
          scope
              .map(whose -> whose.title(noun(path)))
              .orElse(path.equals("/top") ? "Running jobs" : "Jobs");
      case "/usage" -> "Usage";
      case "/workflows" -> "Workflows";
      case "/nodes" -> "Suspect nodes";
      default -> problem.title();
    };
  }

  public static String noun(String path) {
    return path.equals("/top") ? "running jobs" : "jobs";
  }
}
