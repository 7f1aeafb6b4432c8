package dev.proofload.http.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.http.loop.NettyLoop;
import dev.proofload.http.loop.NettyLoopProvider;
import io.netty.handler.ssl.SslContextBuilder;
import org.junit.jupiter.api.Test;

/** A rehearsal that stopped early would only show as slow first requests. */
class WarmupTest {
  @Test
  void eachRunsToItsEnd() throws Exception {
    try (NettyLoop loop = (NettyLoop) new NettyLoopProvider().open()) {
      assertThat(HttpWarmup.run(loop.transport(), false)).isTrue();
      assertThat(HttpWarmup.run(loop.transport(), true)).isTrue();
    }
    assertThat(TlsWarmup.run(SslContextBuilder.forClient().build())).isTrue();
  }
}
