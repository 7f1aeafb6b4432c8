package dev.proofload.http.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.http.loop.NettyLoop;
import dev.proofload.http.loop.NettyLoops;
import io.netty.handler.ssl.SslContextBuilder;
import org.junit.jupiter.api.Test;

/** A rehearsal that stopped early would only show as slow first requests. */
class RehearsalTest {
  @Test
  void eachRunsToItsEnd() throws Exception {
    try (NettyLoop loop = (NettyLoop) new NettyLoops().open()) {
      assertThat(Rehearsal.play(loop.transport(), false)).isTrue();
      assertThat(Rehearsal.play(loop.transport(), true)).isTrue();
    }
    assertThat(TlsRehearsal.play(SslContextBuilder.forClient().build())).isTrue();
  }
}
