package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

const (
	storageClass   = "standard"
	volumesFolder  = "/var/repro/volumes"
	volumesPerNode = 16
)

// makeVolumes lets any user write, since a hostPath volume ignores fsGroup.
var makeVolumes = fmt.Sprintf("mkdir -p %[1]s && (cd %[1]s && mkdir -m 0777 $(seq %[2]d))", volumesFolder, volumesPerNode)

// createVolumes offers each node's folders through the default StorageClass. There is no provisioner, so claims bind
// in a kept lab too. A volume is never used twice, so a new claim starts empty.
func createVolumes(ctx context.Context, client kubernetes.Interface, nodes []Node) error {
	_, err := client.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name: storageClass, Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:       "kubernetes.io/no-provisioner",
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("create the StorageClass: %w", err)
	}
	for _, n := range nodes {
		for i := 1; i <= volumesPerNode; i++ {
			if _, err := client.CoreV1().PersistentVolumes().Create(ctx, n.volume(i), metav1.CreateOptions{}); err != nil {
				return fmt.Errorf("create a volume on %s: %w", n.Name, err)
			}
		}
	}
	return nil
}

func (n Node) volume(i int) *corev1.PersistentVolume {
	onNode := corev1.NodeSelectorRequirement{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{n.Container}}
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%d", n.Name, i)},
		Spec: corev1.PersistentVolumeSpec{
			StorageClassName:              storageClass,
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Pi")}, // fits any claim
			AccessModes:                   []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimRetain,
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{
				Path: fmt.Sprintf("%s/%d", volumesFolder, i), Type: new(corev1.HostPathDirectory),
			}},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
				NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{onNode}}},
			}},
		},
	}
}
