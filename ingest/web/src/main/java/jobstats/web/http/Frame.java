package jobstats.web.http;

import java.util.Optional;
import jobstats.web.identity.Caller;

/**
 * What surrounds every page.
 *
 * @param base what stands before every path
 */
public record Frame(String base, String path, Optional<Caller> caller, boolean uploads) {
  public boolean seesOthers() {
    return caller.filter(one -> one.viewer().maySeeOthers()).isPresent();
  }

  public boolean isManager() {
    return caller.filter(one -> one.viewer().manager()).isPresent();
  }

  public String formToken() {
    return caller.map(Caller::formToken).orElse("");
  }

  /** The value of aria-current for a link to {@code section}. */
  public String current(String section) {
    return path.startsWith(section) ? "page" : "false";
  }
}
