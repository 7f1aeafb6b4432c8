package dev.proofload.junit;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a {@link LoadTest} that is about to run once, and pass, with no load. */
final class LoadTestGuard implements BeforeEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(LoadTestGuard.class);

  static void markUnderLoad(ExtensionContext context) {
    context.getStore(NAMESPACE).put("load", true);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (context.getStore(NAMESPACE).get("load") == null) {
      throw new ExtensionConfigurationException(
          "@LoadTest cannot put this test under load. It needs a class that is not parameterized,"
              + " and a launcher that registers post-discovery filters.");
    }
  }
}
