// Logs in, posts templated JSON, saves a value and uses it.
import http from 'k6/http';

export const options = { thresholds: { http_req_failed: ['rate==0'] } };
const base = __ENV.base;
const json = { headers: { 'Content-Type': 'application/json' } };

export default function () {
  http.post(`${base}/login`, { user: 'ann', password: 'secret' });
  const item = 1 + Math.floor(Math.random() * 5000);
  const id = http.post(`${base}/orders`, `{"item":${item},"note":"gift"}`, json).json('id');
  http.get(`${base}/orders/${id}`);
}
