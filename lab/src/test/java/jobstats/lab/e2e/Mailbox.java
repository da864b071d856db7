package jobstats.lab.e2e;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jobstats.lab.cluster.Executable;
import jobstats.lab.cluster.Site;
import org.awaitility.Awaitility;

/** A site's sendmail: a script that files each mail, and refuses it while it is down. */
record Mailbox(Path directory) {
  static Mailbox of(Site site) throws IOException {
    Path directory = Files.createDirectory(site.tree().resolve("mailbox"));
    Path script =
        Executable.write(
            directory.resolve("sendmail"),
            """
            #!/bin/sh
            cd "${0%/*}" || exit 1
            [ ! -e down ] || { echo "the queue is closed" >&2; exit 75; }
            { echo "Arguments: $*"; cat; } >"$$.part" && mv "$$.part" "$(mktemp XXXXXXXX.done).eml"
            """);
    site.set("mail.sendmail", script);
    return new Mailbox(directory);
  }

  Path downFlag() {
    return directory.resolve("down");
  }

  /** The mails, with quoted-printable's soft line breaks and full stops undone. */
  List<String> mails() throws IOException {
    List<String> mails = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.eml")) {
      for (Path file : files) {
        mails.add(Files.readString(file).replace("=\n", "").replace("=2E", "."));
      }
    }
    return mails;
  }

  List<String> awaitMails(int count) {
    return Awaitility.await(count + " mails")
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(this::mails, mails -> mails.size() >= count);
  }
}
