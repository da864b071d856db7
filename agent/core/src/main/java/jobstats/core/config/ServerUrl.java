package jobstats.core.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/** The web server's address. It is also the server's name in a MUNGE credential. */
public final class ServerUrl {
  public static final String USUAL_LISTEN = "127.0.0.1:8490";

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  private ServerUrl() {}

  /** From the {@code server} section. Credentials cross a network only under TLS. */
  public static URI of(Setting section) {
    Setting setting = section.get("url");
    if (!setting.isSet()) {
      String scheme = section.get("tls").isSet() ? "https://" : "http://";
      try {
        return new URI(scheme + section.get("listen").text(USUAL_LISTEN).strip());
      } catch (URISyntaxException _) {
        throw section.get("listen").expected("a host and a port, such as 127.0.0.1:8490");
      }
    }
    URI url = setting.url();
    if (url.getScheme().equalsIgnoreCase("http")
        && !LOOPBACK.matcher(String.valueOf(url.getHost())).matches()) {
      throw setting.expected("an https address, unless it is on loopback");
    }
    return url;
  }

  /**
   * The payload of a MUNGE credential, which makes it good for one request to one server.
   *
   * @param target the path under {@code url}, with its query
   */
  public static String claim(URI url, String method, String target) {
    return "jobstats-web " + method + " " + url + target;
  }
}
