package jobstats.core.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;

/** TLS from PEM files. */
public final class Tls {
  /** Without these, a native image trusts the authorities of its build machine. */
  private static final List<String> SYSTEM_BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem");

  private static final int MAX_BYTES = 4 << 20;

  private Tls() {}

  /** Trusts {@code caFile}, or the host's authorities. The own certificate is optional. */
  public static SSLContext context(
      Optional<Path> caFile, Optional<Path> certFile, Optional<Path> keyFile) {
    try {
      Optional<Path> bundle =
          caFile.or(
              () -> SYSTEM_BUNDLES.stream().map(Path::of).filter(Files::isReadable).findFirst());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          certFile.isPresent() ? identity(certFile.get(), keyFile.orElseThrow()) : null,
          bundle.isPresent() ? trust(bundle.get()) : null,
          null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw Failure.of("cannot set up TLS", e);
    }
  }

  private static TrustManager[] trust(Path bundle) throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate authority : certificates(bundle)) {
      store.setCertificateEntry("ca" + store.size(), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return factory.getTrustManagers();
  }

  private static KeyManager[] identity(Path certFile, Path keyFile)
      throws GeneralSecurityException, IOException {
    Certificate[] chain = certificates(certFile).toArray(Certificate[]::new);
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "self", privateKey(keyFile, chain[0].getPublicKey().getAlgorithm()), new char[0], chain);
    KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static List<Certificate> certificates(Path file) throws GeneralSecurityException {
    List<Certificate> certificates = new ArrayList<>();
    for (byte[] der : blocks(file, "CERTIFICATE")) {
      certificates.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(der)));
    }
    if (certificates.isEmpty()) {
      throw new Failure(file + " holds no PEM certificate");
    }
    return certificates;
  }

  private static PrivateKey privateKey(Path file, String algorithm)
      throws GeneralSecurityException {
    List<byte[]> keys = blocks(file, "PRIVATE KEY");
    if (keys.isEmpty()) {
      throw new Failure(
          file + " holds no unencrypted PKCS#8 key. Convert it with: openssl pkey -in " + file);
    }
    return KeyFactory.getInstance(algorithm)
        .generatePrivate(new PKCS8EncodedKeySpec(keys.getFirst()));
  }

  private static List<byte[]> blocks(Path file, String kind) {
    Matcher block =
        Pattern.compile("-----BEGIN " + kind + "-----([^-]*)-----END")
            .matcher(TextFile.read(file, MAX_BYTES));
    try {
      return block.results().map(match -> Base64.getMimeDecoder().decode(match.group(1))).toList();
    } catch (IllegalArgumentException e) {
      throw new Failure(file + " is not valid PEM", e);
    }
  }
}
