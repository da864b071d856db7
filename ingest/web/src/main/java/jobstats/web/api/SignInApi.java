package jobstats.web.api;

/** The operations on signing in. */
public final class SignInApi {
  public static final Operation LINK = new Operation("Makes a sign-in link");
  public static final Operation KEYS = new Operation("Lists API keys");
  public static final Operation MAKE_KEY = new Operation("Makes an API key");
  public static final Operation REVOKE = new Operation("Revokes an API key");

  private SignInApi() {}
}
