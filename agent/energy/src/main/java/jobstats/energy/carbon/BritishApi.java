package jobstats.energy.carbon;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.Access;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.http.Http;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;

/**
 * The Carbon Intensity API of Great Britain.
 *
 * @param place the end of a regional address; empty for the whole of Great Britain
 */
record BritishApi(URI url, String place, Http http) {
  private static final int MAX_ANSWER = 8 << 20;
  private static final Pattern POSTCODE =
      Pattern.compile("([A-Z]{1,2}\\d[A-Z\\d]?) *(\\d[A-Z]{2})?");

  static BritishApi of(Setting uk) {
    uk.withKeys("postcode", "region", "nation", "url", "timeout", "cache_dir", "ca_file");
    if (Stream.of("postcode", "region", "nation").filter(key -> uk.get(key).isSet()).count() > 1) {
      throw uk.error("must have only one of postcode, region and nation");
    }
    String place =
        uk.get("postcode")
            .ifSet(BritishApi::postcode)
            .or(() -> uk.get("region").ifSet(region -> "regionid/" + region.whole(1, 17)))
            .or(() -> uk.get("nation").ifSet(BritishApi::nation))
            .orElse("");
    Access access = Access.trusting(uk.get("ca_file").optionalFile(), Map.of());
    return new BritishApi(
        uk.get("url").ifSet(Setting::url).orElse(URI.create("https://api.carbonintensity.org.uk")),
        place,
        new Http(access, uk.get("timeout").positiveDuration(Duration.ofSeconds(15))));
  }

  private static String postcode(Setting setting) {
    Matcher code = POSTCODE.matcher(setting.text().strip().toUpperCase(Locale.ROOT));
    if (!code.matches()) {
      throw setting.expected("a postcode or its first half, such as RG41");
    }
    return "postcode/" + code.group(1);
  }

  private static String nation(Setting setting) {
    return switch (setting.choice(List.of("gb", "england", "scotland", "wales"))) {
      case "england" -> "regionid/15";
      case "scotland" -> "regionid/16";
      case "wales" -> "regionid/17";
      default -> "";
    };
  }

  /** The half hours whose end is from {@code from} to {@code to}, at most 13 days of one year. */
  List<Period> ending(long from, long to) {
    String range = BritishAnswer.spelling(from) + "/" + BritishAnswer.spelling(to);
    return BritishAnswer.periods(
        intensities(range), place.isEmpty() ? get("/generation/" + range) : Json.Word.NULL);
  }

  /** The half hour that holds {@code now}, and those of the 48 hours after it. */
  List<Period> forecast(long now) {
    return BritishAnswer.periods(
        intensities(BritishAnswer.spelling(now - now % 1800 + 60) + "/fw48h"), Json.Word.NULL);
  }

  private Json intensities(String range) {
    return get(
        place.isEmpty() ? "/intensity/" + range : "/regional/intensity/" + range + "/" + place);
  }

  private Json get(String path) {
    try {
      return http.get(URI.create(url + path), BritishApi::answer);
    } catch (IOException | Failure e) {
      throw Failure.of("no carbon intensity from " + url, e);
    }
  }

  private static Json answer(int status, InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(MAX_ANSWER + 1);
    if (bytes.length > MAX_ANSWER) {
      throw new IOException("its answer is larger than " + (MAX_ANSWER >> 20) + " MiB");
    }
    if (status != 200 && (bytes.length == 0 || bytes[0] != '{')) {
      throw new IOException("it answered with HTTP " + status);
    }
    Json answer = JsonReader.read(bytes, "its answer");
    // An error can come with HTTP 200.
    if (status != 200 || answer.members().containsKey("error")) {
      throw new IOException(
          answer
              .at("error")
              .at("message")
              .text()
              .map(text -> "it said " + Printable.excerpt(text, 200))
              .orElse("it answered with an error, HTTP " + status));
    }
    return answer;
  }
}
