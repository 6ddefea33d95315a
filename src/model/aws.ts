/** A region's AWS partition, which is the second part of an ARN. */
export function partitionOf(region: string): string {
  if (region.startsWith('cn-')) return 'aws-cn';

  return region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws';
}
