package jobstats.web.identity;

/**
 * The sender of a request.
 *
 * @param formToken what a form must send back, which another site cannot know
 */
public record Caller(Viewer viewer, Proof proof, String formToken) {
  /** How they proved who they are. */
  public enum Proof {
    MUNGE,
    API_KEY,
    SESSION,
    PROXY
  }

  public boolean sentForm(String token) {
    return Secrets.same(formToken, token);
  }
}
