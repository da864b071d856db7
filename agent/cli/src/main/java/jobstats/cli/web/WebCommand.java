package jobstats.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;

/** {@code jobstats web}: a sign-in link, or API keys. */
public final class WebCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Print a link that signs you in to the job explorer.",
            "The link works once, and for a few minutes. Without MUNGE, the site's own login signs"
                + " you in.")
        .words("ID", "0..1", "The job to open. By default, the list of your jobs.")
        .cluster()
        .flag("Print a new key for the JSON API instead.", "--api-key")
        .flag(
            "Without MUNGE: read an API key from standard input, and save it for the other commands"
                + " to use.",
            "--save-key")
        .flag("List your API keys.", "--keys")
        .option("KEY", "Revoke an API key. Give its first 8 characters, or all.", "--revoke")
        .examples("jobstats web 4711", "jobstats web --api-key", "jobstats web --save-key");
  }

  @Override
  public boolean run(Options options, Site site) {
    if (options.has("--save-key") && !options.words().isEmpty()) {
      throw new WrongUse(
          "--save-key asks for the key, as every user can see a command line. If you gave one,"
              + " revoke it.");
    }
    Optional<JobId> job =
        options.words().stream().findFirst().map(id -> WrongUse.unless(() -> new JobId(id)));
    if (Stream.of("--api-key", "--save-key", "--keys", "--revoke").filter(options::has).count()
            + (job.isPresent() ? 1 : 0)
        > 1) {
      throw new WrongUse("give only one of a job id, --api-key, --save-key, --keys and --revoke");
    }
    Optional<String> revoked = options.value("--revoke").map(WebCommand::keyId);
    WebClient server = new WebClient(site.config());
    if (options.has("--api-key")) {
      makeKey(server, site);
    } else if (options.has("--save-key")) {
      saveKey(server, site);
    } else if (options.has("--keys")) {
      for (Json key : server.get("/api/v1/keys").elements()) {
        site.out().println(text(key, "id") + "  " + text(key, "created"));
      }
    } else if (revoked.isPresent()) {
      revoke(server, revoked.get(), site);
    } else {
      site.out().println(link(server, job, site.cluster(options)));
    }
    return true;
  }

  private static String link(WebClient server, Optional<JobId> job, Optional<String> cluster) {
    String target =
        WebClient.target("/links", Map.of("job", job.map(JobId::text), "cluster", cluster));
    try {
      return text(server.postFirstHand(target), "url");
    } catch (WebClient.Unproved e) {
      if (!server.hasSiteLogin()) {
        throw e;
      }
      // The site's login will ask who they are.
      return server.url()
          + job.map(WebClient::path).orElse("/jobs")
          + cluster.map(name -> "?cluster=" + URLEncoder.encode(name, UTF_8)).orElse("");
    }
  }

  private static void makeKey(WebClient server, Site site) {
    Json made = server.postFirstHand("/api/v1/keys");
    site.out().println(text(made, "key"));
    site.out().flush();
    site.log()
        .info(
            "this key is shown only now. Use it as the password of "
                + text(made, "user")
                + " in HTTP Basic.");
  }

  private static void saveKey(WebClient server, Site site) {
    SavedKey key = KeyPrompt.read(site);
    server.check(key);
    Path file = SavedKey.file(server.url());
    key.write(file);
    site.log().info("saved " + key + " for " + server.url() + " in " + file);
  }

  private static void revoke(WebClient server, String id, Site site) {
    Json answer = server.post("/api/v1/keys/" + id + "/revoke");
    site.log()
        .info("revoked " + Figures.count((long) answer.at("revoked").number().orElse(0), "key"));
    Path file = SavedKey.file(server.url());
    if (SavedKey.read(file)
        .filter(saved -> id.equals("all") || saved.key().startsWith(id))
        .isPresent()) {
      SavedKey.forget(file);
    }
  }

  /** Of a whole key, only the start goes into an address that a proxy may log. */
  private static String keyId(String typed) {
    if (!typed.matches("all|[0-9a-f]{8,64}")) {
      throw new WrongUse(
          "--revoke takes the first 8 characters of a key, or all. List yours with jobstats web"
              + " --keys.");
    }
    return typed.substring(0, Math.min(8, typed.length()));
  }

  private static String text(Json answer, String key) {
    return Printable.of(
        answer
            .at(key)
            .text()
            .orElseThrow(
                () ->
                    new Failure(
                        "the server's answer has no "
                            + key
                            + ". Ask your administrators to check server.url.")));
  }
}
