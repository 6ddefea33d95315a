export function exactly(name, value, wanted) {
  return { name, value, floor: wanted, isMet: value === wanted };
}

export function atLeast(name, value, floor) {
  return { name, value: value.toFixed(3), floor: `at least ${floor}`, isMet: value >= floor };
}
