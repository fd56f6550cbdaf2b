import { deployment } from './manifests';

export const NEW_ERROR = 'price lookup failed';
export const SECRET = 'plum-Orchard-7731';

const BAD = String.raw`[ $((i%8)) = 0 ] && printf '{"level":50,"msg":"${NEW_ERROR}","sku":"K%s","stack":"TypeError: no currency\\n    at price (cart.js:41)\\n    at checkout (cart.js:12)"}\n' $i`;

/** Three pods that log JSON, logfmt and colours, with warnings and an error that they have always had. */
export const chatty = ({ isBad }: { isBad: boolean }) =>
  deployment('orders', {
    replicas: 3,
    run: String.raw`echo "connecting with password=${SECRET}"; i=0; while :; do i=$((i+1))
      printf '{"level":30,"time":1767225600,"msg":"order placed","order":%s,"user":{"id":%s}}\n' $i $RANDOM
      printf 'level=info msg="stock checked" sku=K%s took=%sms\n' $i $((RANDOM%90))
      printf '\033[32mGET\033[0m /cart/%s \033[36m200\033[0m \033[2m%s ms\033[0m\n' $i $((RANDOM%40))
      [ $((i%5)) = 1 ] && printf 'level=warn msg="slow query" took=%sms\n' $((900+i))
      [ $((i%7)) = 1 ] && printf '\033[31mERROR\033[0m cache write failed for key %s\n' $i
      ${isBad ? BAD : ''}
      sleep 0.6; done`,
  });
