package jobstats.web.identity;

/**
 * The sender of a request.
 *
 * @param formToken what a form must send back, which another site cannot know
 */
public record Caller(Viewer viewer, String formToken) {
  /** How they proved who they are. */
  public enum Proof {
    MUNGE,
    API_KEY,
    SESSION,
    PROXY;

    /** Whether a command sends it. A browser never does by itself, so it needs no form token. */
    public boolean isCommands() {
      return this == MUNGE || this == API_KEY;
    }

    /**
     * Whether the site itself vouches for the user. Only then do they get a new key or link, so
     * that a stolen key or cookie gives nothing that outlives it.
     */
    public boolean isFirstHand() {
      return this == MUNGE || this == PROXY;
    }
  }

  public Proof proof() {
    return viewer.proof();
  }

  public boolean sentForm(String token) {
    return Secrets.same(formToken, token);
  }
}
