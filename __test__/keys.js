// Keys in the formats of more than 20 providers. They are made up here, so that no scanner finds one in this file.
export function plantedKeys(seed = 1) {
  let state = seed * 7919;
  const from = (alphabet) => (length) =>
    Array.from({ length }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return alphabet[state % alphabet.length];
    }).join("");
  const [lower, digits] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
  const [any, hex, number, upper] = [
    lower + lower.toUpperCase() + digits,
    `${digits}abcdef`,
    digits,
    lower.toUpperCase() + digits,
  ].map(from);
  return [
    `ghp_${any(36)}`,
    `AKIA${upper(16)}`,
    `glpat-${any(20)}`,
    `xoxb-${number(12)}-${number(12)}-${any(24)}`,
    `sk_live_${any(24)}`,
    `AIza${any(35)}`,
    `sk-${any(20)}T3BlbkFJ${any(20)}`,
    `sk-ant-api03-${any(93)}AA`,
    `SG.${any(22)}.${any(43)}`,
    `SK${hex(32)}`,
    `npm_${any(36)}`,
    `pypi-AgEIcHlwaS5vcmc${any(60)}`,
    `shpat_${hex(32)}`,
    `dop_v1_${hex(64)}`,
    `hf_${from(lower + lower.toUpperCase())(34)}`,
    `dapi${hex(32)}`,
    `dp.pt.${any(43)}`,
    `lin_api_${any(40)}`,
    `PMAK-${hex(24)}-${hex(34)}`,
    `pul-${hex(40)}`,
    `rubygems_${hex(48)}`,
    `sq0atp-${any(22)}`,
    `glsa_${any(32)}_${hex(8)}`,
  ];
}
