package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Finds the pods of a service in this pod's namespace. Ignite's own finder is not used, because it
 * sends the account's token to a server whose certificate it does not check.
 *
 * @param account the folder with the service account's token, namespace and ca.crt
 */
record KubernetesDiscovery(String server, Path account) {
  private static final int TIMEOUT_MILLIS = 10_000;

  static KubernetesDiscovery of(Map<String, String> environment) {
    String host = environment.get("KUBERNETES_SERVICE_HOST");
    if (host == null) {
      throw new BadInput(
          "kubernetes:SERVICE works only in a pod, and KUBERNETES_SERVICE_HOST is not set. Give HOST:PORT.");
    }
    return new KubernetesDiscovery(
        "https://%s:%s"
            .formatted(
                host.contains(":") ? "[" + host + "]" : host,
                environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443")),
        Path.of(
            environment.getOrDefault(
                "PROOFLOAD_SERVICE_ACCOUNT", "/var/run/secrets/kubernetes.io/serviceaccount")));
  }

  /** Returns each pod's address, with the service's lowest port. */
  List<NodeAddress> pods(String service, boolean starting) {
    if (!service.matches("[a-z]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new BadInput(
          "'%s' cannot be a Kubernetes service. Give its name alone, as in kubernetes:proofload."
              .formatted(Text.shorten(Text.plain(service), 100)));
    }
    List<NodeAddress> pods = new ArrayList<>();
    for (JsonNode slice : slices(service).path("items")) {
      int port =
          slice.path("ports").valueStream().mapToInt(p -> p.path("port").asInt(0)).min().orElse(0);
      for (JsonNode pod : slice.path("endpoints")) {
        if (port > 0 && (starting || pod.at("/conditions/ready").asBoolean(true))) {
          pods.add(new NodeAddress(pod.at("/addresses/0").asString(), port));
        }
      }
    }
    return pods.stream().distinct().sorted(Comparator.comparing(NodeAddress::toString)).toList();
  }

  private JsonNode slices(String service) {
    try {
      String path =
          "/apis/discovery.k8s.io/v1/namespaces/%s/endpointslices?labelSelector=kubernetes.io/service-name=%s"
              .formatted(Files.readString(account.resolve("namespace")).strip(), service);
      var api = (HttpsURLConnection) URI.create(server + path).toURL().openConnection();
      api.setSSLSocketFactory(
          ClusterKeys.tls(null, ClusterKeys.certificates(account.resolve("ca.crt")))
              .getSocketFactory());
      api.setConnectTimeout(TIMEOUT_MILLIS);
      api.setReadTimeout(TIMEOUT_MILLIS);
      api.setInstanceFollowRedirects(false);
      api.setRequestProperty(
          "Authorization", "Bearer " + Files.readString(account.resolve("token")).strip());
      if (api.getResponseCode() != 200) {
        throw new IOException("it answered " + api.getResponseCode());
      }
      try (InputStream reply = api.getInputStream()) {
        return Json.MAPPER.readTree(reply);
      }
    } catch (IOException | GeneralSecurityException | JacksonException e) {
      throw new BadInput(
          "Cannot ask Kubernetes for the pods of %s: %s. The pod's service account, in %s, must be allowed to list endpointslices."
              .formatted(
                  service,
                  e instanceof IOException io ? FileErrors.of(io) : e.getMessage(),
                  account),
          e);
    }
  }
}
